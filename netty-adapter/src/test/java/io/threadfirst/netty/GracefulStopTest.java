package io.threadfirst.netty;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.util.concurrent.Future;
import io.threadfirst.ShedReason;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.RawHttp2;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GracefulStopTest extends NettyFixture {
    @BeforeEach
    void createPool() {
        pool(1, 4);
    }

    private Future<Boolean> stop() {
        return ThreadFirstNetty.shutdownGracefully(server, PATIENCE);
    }

    @ParameterizedTest
    @EnumSource
    void runningWorkFinishesAndEveryWaitingRequestIsAnswered(Transport transport) throws Exception {
        serve(transport, this::addHttp);
        RawHttp1 idle = connect().get("/idle");
        idle.expect("/idle");
        RawHttp1 running = connect().get("/block", "/second", "/third");
        awaitHandled(2);
        awaitChannelBacklog(2);
        RawHttp1 queued = connect().get("/queued");
        awaitSubmitted(2);

        Future<Boolean> stopped = stop();

        assertThat(queued.expect(503).headers()).containsEntry("Connection", "close");
        queued.expectEnd();
        idle.expectEnd();
        assertThat(server.isOpen()).isFalse();
        assertThat(stopped.isDone()).isFalse();
        release();
        running.expect("/block");
        running.expect(503);
        assertThat(running.expect(503).headers()).containsEntry("Connection", "close");
        running.expectEnd();
        assertThat(clock.advanceUntilDone(stopped)).isTrue();
        assertThat(pool.stats().shed(ShedReason.SHUTDOWN)).isEqualTo(3);
        assertThat(pool.isShutdown()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void http2ClientsAreToldToGoAwayAndKeepTheirRunningStreams(Transport transport) throws Exception {
        serve(transport, pipeline -> addHttp(Http2Test.http2(pipeline, 10)));
        RawHttp2 idle = connectHttp2();
        RawHttp2 client = connectHttp2();
        RawHttp2.Stream running = client.get("/block");
        awaitHandled(1);
        RawHttp2.Stream queued = client.get("/queued");
        awaitSubmitted(2);

        Future<Boolean> stopped = stop();

        assertThat(queued.outcome()).startsWith("503");
        assertThat(client.goAway()).isZero();
        assertThat(idle.goAway()).isZero();
        release();
        assertThat(running.outcome()).isEqualTo("200 /block");
        // A frame sent after the last response is still read.
        client.ping();
        assertThat(clock.advanceUntilDone(stopped)).isTrue();
    }

    @Test
    void anOffloadedMessageFinishesBeforeItsConnectionCloses() throws Exception {
        serve(pipeline -> OffloadTest.lines(pipeline)
                .addLast(ThreadFirstNetty.offload(pool, ByteBuf.class, (context, frame) -> {
                    handled.add("");
                    awaitRelease();
                    OffloadTest.reply(context, "done");
                })));
        RawHttp1 client = connect().send("a\nb\n");
        awaitHandled(1);

        Future<Boolean> stopped = stop();
        release();

        assertThat(client.text(100)).isEqualTo("done\n");
        assertThat(clock.advanceUntilDone(stopped)).isTrue();
    }

    @Test
    void aResponseStillBeingSentIsNotCutShort() throws Exception {
        serve(pipeline -> ThreadFirstNetty.addHttp(pipeline, pool, (channel, request) -> ok("x".repeat(2_000_000))));
        RawHttp1 client = connect().get("/");
        client.replyHead();

        Future<Boolean> stopped = stop();
        letLoopRun();

        assertThat(client.text(3_000_000)).hasSize(2_000_000);
        assertThat(clock.advanceUntilDone(stopped)).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aClientThatSendsMoreBeforeItReadsKeepsItsLastAnswer(Transport transport) throws Exception {
        serve(transport, this::addHttp);
        RawHttp1 client = connect().get("/block");
        awaitHandled(1);
        Future<Boolean> stopped = stop();
        release();
        awaitIdle();
        letLoopRun();

        resultOf(client.flood(RawHttp1.post("/late", "x".repeat(500_000)), 2));

        client.expect("/block");
        client.expectEnd();
        assertThat(clock.advanceUntilDone(stopped)).isTrue();
    }

    @Test
    void uploadsThatHaveFallenSilentAreShedAndDoNotHoldUpTheStop() throws Exception {
        serve(pipeline -> DocSnippets.cleartext(pipeline, pool, this::handle));
        RawHttp1 http1 = connect().send(RawHttp1.head("POST", "/", "Content-Length: 9") + "part");
        RawHttp2 client = connectHttp2();
        RawHttp2.Stream http2 = client.beginPost("/").send("part", false);
        client.ping();
        letLoopRun();

        Future<Boolean> stopped = stop();

        http1.expect(503);
        http1.close();
        assertThat(http2.outcome()).startsWith("503");
        assertThat(clock.advanceUntilDone(stopped)).isTrue();
    }

    @Test
    void aHandlerWhoseClientLeftIsWaitedFor() throws Exception {
        serveHttp();
        RawHttp1 client = connect().get("/block");
        awaitHandled(1);
        client.close();
        eventually(() -> assertThat(accepted).noneMatch(Channel::isOpen));

        Future<Boolean> stopped = stop();
        letLoopRun();

        assertThat(stopped.isDone()).isFalse();
        release();
        assertThat(clock.advanceUntilDone(stopped)).isTrue();
    }

    @Test
    void theTimeoutClosesWhatIsLeft() throws Exception {
        serveHttp();
        RawHttp1 client = connect().get("/block");
        awaitHandled(1);

        assertThat(ThreadFirstNetty.shutdownGracefully(server, Duration.ofMillis(50))
                        .get())
                .isFalse();

        client.expectEnd();
    }

    @Test
    void anUnusedServerStopsAndCanBeStoppedAgain() throws Exception {
        serveHttp();

        assertThat(stop().get()).isTrue();
        assertThat(stop().get()).isTrue();
    }
}

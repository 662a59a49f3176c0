package io.threadfirst.jetty;

import static io.threadfirst.jetty.Frames.DATA;
import static io.threadfirst.jetty.Frames.GET;
import static io.threadfirst.jetty.Frames.GOAWAY;
import static io.threadfirst.jetty.Frames.HEADERS;
import static io.threadfirst.jetty.Frames.PING;
import static io.threadfirst.jetty.Frames.POST;
import static io.threadfirst.jetty.Frames.PREFACE;
import static io.threadfirst.jetty.Frames.RST_STREAM;
import static io.threadfirst.jetty.Frames.SETTINGS;
import static io.threadfirst.jetty.Frames.awaitFrame;
import static io.threadfirst.jetty.Frames.frame;
import static io.threadfirst.waiting.Eventually.resultOf;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.RawHttp2;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.eclipse.jetty.http2.HTTP2Connection;
import org.eclipse.jetty.http2.api.Stream;
import org.eclipse.jetty.http2.server.HTTP2CServerConnectionFactory;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.util.component.Graceful;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Http2Test extends JettyFixture {
    @Test
    void aGracefulStopSendsClientsAwayAndARestartTakesThemBack() throws Exception {
        serve(1, 1, app());
        // So that the client is sent away by the stop, not by a timeout.
        connector.setShutdownIdleTimeout(100_000);

        for (int round = 0; round < 3; round++) {
            RawHttp2 client = connectHttp2();
            assertThat(client.get("/").outcome()).matches("200 " + WORKER);
            Future<Void> stopped = stopInBackground();
            assertThat(client.goAway()).isZero();
            client.close();
            resultOf(stopped);
            assertThat(connector.getShutdownIdleTimeout()).as("restored").isEqualTo(100_000);
            until(() -> threadsNamed("api-jetty-.*").isEmpty());
            server.start();
        }
    }

    private RawHttp1 connectWith(String frames) throws IOException {
        return connect().send(PREFACE + frame(SETTINGS, 0, 0, "") + frames);
    }

    @Test
    void aRequestThatCrossesTheGoAwayIsAnswered() throws Exception {
        serve(1, 1, app());
        connector.setShutdownIdleTimeout(100_000);
        RawHttp1 client = connectWith("");
        awaitFrame(client, SETTINGS);

        Future<Void> stopped = stopInBackground();
        assertThat(awaitFrame(client, GOAWAY))
                .as("the last stream is left open")
                .startsWith("\177\377\377\377");
        String ping = awaitFrame(client, PING);
        client.send(frame(HEADERS, 5, 1, GET) + frame(PING, 1, 0, ping));

        assertThat(awaitFrame(client, DATA)).contains("busy");
        clock.advanceDuring(() -> assertThat(awaitFrame(client, GOAWAY)).startsWith("\0\0\0\1"));
        client.close();
        resultOf(stopped);
    }

    @Test
    void dataThatFollowsTheServersOwnResetIsNoFlood() throws Exception {
        serve(1, 1, app());
        RawHttp1 client = connectWith(frame(HEADERS, 4, 1, POST));
        awaitFrame(client, RST_STREAM);

        client.send(frame(DATA, 0, 1, "late").repeat(400) + frame(HEADERS, 5, 3, GET));

        assertThat(awaitFrame(client, DATA)).matches(WORKER);
    }

    @Test
    void theFloodGuardStaysOn() throws Exception {
        serve(1, 0, app());
        hold(1);
        RawHttp1 client = connectWith(frame(HEADERS, 4, 1, POST));
        awaitFrame(client, DATA);

        client.send(frame(RST_STREAM, 0, 1, "\0\0\0\10").repeat(300));

        assertThat(awaitFrame(client, GOAWAY).charAt(7)).as("ENHANCE_YOUR_CALM").isEqualTo((char) 11);
    }

    @Test
    void aShedUploadThatFallsSilentIsResetAfterItsAnswer() throws Exception {
        serve(1, 0, app());
        hold(1);

        RawHttp1 client = connectWith(frame(HEADERS, 4, 1, POST));

        assertThat(awaitFrame(client, DATA)).contains("busy");
        Stream discarding = connector.getConnectedEndPoints().stream()
                .map(EndPoint::getConnection)
                .filter(HTTP2Connection.class::isInstance)
                .map(connection -> ((HTTP2Connection) connection).getSession().getStream(1))
                .findFirst()
                .orElseThrow();
        assertThat(discarding.getIdleTimeout()).isEqualTo(5_000);

        // Jetty's idle timeout runs in real time.
        discarding.setIdleTimeout(1);

        awaitFrame(client, RST_STREAM);
    }

    @Test
    void aClientAtItsStreamLimitMayReplaceAShedUploadAsSoonAsItHasSentIt() throws Exception {
        listen(ThreadFirstJetty.server(pool(1, 0), app()), 1);
        connector.getConnectionFactory(HTTP2CServerConnectionFactory.class).setMaxConcurrentStreams(1);
        server.start();
        hold(1);
        RawHttp1 client = connectWith(frame(HEADERS, 4, 1, POST));
        awaitFrame(client, DATA);

        client.send(frame(DATA, 1, 1, "last") + frame(HEADERS, 5, 3, GET));

        assertThat(awaitFrame(client, DATA)).contains("busy");
    }

    @Test
    void shedUploadsEndWhenTheirConnectionIsLostInMidFlow() throws Exception {
        serve(1, 0, app());
        fillThreads();
        for (int round = 0; round < 100; round++) {
            try (RawHttp1 client = connectWith(frame(HEADERS, 4, 1, POST) + frame(HEADERS, 4, 3, POST))) {
                awaitFrame(client, DATA);
                awaitFrame(client, DATA);
                client.send(frame(DATA, 0, 1, "more") + frame(DATA, 0, 3, "more"));
                connector.getConnectedEndPoints().forEach(endPoint -> endPoint.close());
            }
        }

        resultOf(((Graceful) server.getHandler()).shutdown());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void cancellingWakesTheOnlyWorkerFromABlockingRead(boolean gated) throws Exception {
        CompletableFuture<Thread> worker = new CompletableFuture<>();
        var reader = handler((request, response, callback) -> {
            worker.complete(Thread.currentThread());
            Content.Source.asString(request);
            callback.succeeded();
        });
        pool(1, 1);
        start(gated ? ThreadFirstJetty.server(pool, reader) : withoutGate(reader));
        RawHttp2.Stream upload = connectHttp2().beginPost("/");
        until(() -> resultOf(worker).getState() == Thread.State.WAITING);

        upload.reset();

        awaitIdle();
        assertThat(resultOf(worker).getName()).matches(WORKER);
    }
}

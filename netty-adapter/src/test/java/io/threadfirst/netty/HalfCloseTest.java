package io.threadfirst.netty;

import static io.threadfirst.kit.RawHttp1.head;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.threadfirst.kit.RawHttp1;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients that shut their output after their last request. */
class HalfCloseTest extends NettyFixture {
    @BeforeEach
    void createPool() {
        pool(1, 1);
    }

    @ParameterizedTest
    @EnumSource
    void everyWholeRequestIsAnswered(Transport transport) throws Exception {
        serve(transport, this::addHttp);
        RawHttp1 client = connect().get("/block", "/b").send(head("POST", "/cut", "Content-Length: 9") + "part");
        client.halfClose();
        awaitHandled(1);
        letLoopRun();

        release();

        client.expect("/block", "/b");
        client.expectEnd();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theStartOfALateAnswerIsSentAheadAndNotRepeated(boolean allowedByTheUser) throws Exception {
        serve(pipeline -> {
            pipeline.channel().config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, allowedByTheUser);
            addHttp(pipeline);
        });
        RawHttp1 client = connect().get("/block");
        client.halfClose();

        String ahead = client.text(3);
        release();

        assertThat(ahead + client.textToEnd())
                .isEqualTo("HTTP/1.1 200 OK\r\ncontent-length: 6\r\nconnection: close\r\n\r\n/block");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aHandlerThatSwallowsEventsDoesNotKeepTheSocketOpen(boolean http) throws Exception {
        serve(pipeline -> {
            pipeline.addLast(new ChannelInboundHandlerAdapter() {
                @Override
                public void userEventTriggered(ChannelHandlerContext context, Object event) {}
            });
            if (http) {
                addHttp(pipeline);
            } else {
                pipeline.addLast(ThreadFirstNetty.offload(
                        pool, ByteBuf.class, (context, bytes) -> OffloadTest.reply(context, "/")));
            }
        });
        RawHttp1 client = connect().get("/");

        client.halfClose();

        assertThat(client.textToEnd().strip()).endsWith("/");
    }

    @Test
    void aLargeStreamedAnswerIsSentWhole() throws Exception {
        serveStreaming(exchange -> exchange.respond(ok("x".repeat(1_000_000))));
        RawHttp1 client = connect().get("/");
        client.halfClose();

        assertThat(client.reply().body()).hasSize(1_000_000);
        client.expectEnd();
    }

    @ParameterizedTest
    @EnumSource
    void offloadedMessagesAreAnsweredAndThenTheConnectionCloses(Transport transport) throws Exception {
        serve(
                transport,
                pipeline -> OffloadTest.lines(pipeline)
                        .addLast(ThreadFirstNetty.offload(pool, ByteBuf.class, (context, frame) -> {
                            awaitRelease();
                            OffloadTest.reply(context, frame.toString(UTF_8));
                        })));
        RawHttp1 client = connect().send("a\nb\n");
        client.halfClose();
        awaitSubmitted(1);
        letLoopRun();

        release();

        assertThat(client.textToEnd()).isEqualTo("a\nb\n");
    }
}

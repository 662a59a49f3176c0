package io.threadfirst.netty;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.kit.RawHttp1.post;
import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import io.threadfirst.GateOptions;
import io.threadfirst.RequestGate;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.netty.internal.http.Responses;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpResponse.BodyHandlers;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UpgradeTest extends NettyFixture {
    private static final String HANDSHAKE = head(
            "GET",
            "/chat",
            "Connection: Upgrade",
            "Upgrade: websocket",
            "Sec-WebSocket-Version: 13",
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==");
    /** A text frame of two bytes, with a mask of zeros. */
    private static final String HI = "\201\202\0\0\0\0hi";

    private static final String HI_ECHOED = "\201\2hi";

    @BeforeEach
    void createPool() {
        pool(4, 4);
    }

    @Test
    void aWebSocketHandshakeWaitsItsTurnAndThenFramesAreOffloaded() throws Exception {
        serve(pipeline -> DocSnippets.webSocket(pipeline, pool, this::handle));
        RawHttp1 client = connect().get("/block").send(HANDSHAKE);
        awaitChannelBacklog(1);

        release();

        client.expect("/block");
        client.expect(101);

        client.send(HI);
        assertThat(client.text(4)).isEqualTo(HI_ECHOED);
        assertThat(clock.advanceUntilDone(ThreadFirstNetty.shutdownGracefully(server, PATIENCE)))
                .isTrue();
        assertThat(client.text(1)).as("a close frame").isEqualTo("\210");
    }

    @Test
    void aFullPoolDelaysAWebSocketButDoesNotCloseIt() throws Exception {
        pool.reconfigure(limits -> limits.minThreads(1).maxThreads(1).queueCapacity(0));
        serve(pipeline -> DocSnippets.webSocket(pipeline, pool, this::handle));
        RawHttp1 client = connect().send(HANDSHAKE);
        client.expect(101);
        fillThreads();

        client.send(HI);
        awaitSubmitted(2);
        release();

        assertThat(client.text(4)).isEqualTo(HI_ECHOED);
    }

    @Test
    void aFullByteBudgetDoesNotCloseAWebSocket() throws Exception {
        pool.reconfigure(limits -> limits.minThreads(1).maxThreads(1).maxBufferedBytes(65_536));
        serve(pipeline -> {
            pipeline.addLast(new HttpServerCodec(), new WebSocketServerProtocolHandler("/chat"));
            ThreadFirstNetty.addHttp(pipeline, pool, this::handle);
            pipeline.addLast(
                    ThreadFirstNetty.offload(pool, TextWebSocketFrame.class, (context, frame) -> awaitRelease()));
        });
        RawHttp1 socket = connect().send(HANDSHAKE);
        socket.expect(101);
        RequestGate others = new RequestGate(pool, GateOptions.defaults());
        closeLater(others.holdBytes()).add(40_000);
        closeLater(others.holdBytes()).add(40_000);
        fillThreads();

        // A text frame of 8,192 bytes, with a mask of zeros.
        socket.send("\u0081\u00fe \0\0\0\0\0" + "x".repeat(8_192));

        awaitBacklog(1);
        release();
        awaitCount("frames handled", held::get, 1);
        assertThat(pool.stats().shed()).isZero();
    }

    @Test
    void webSocketMessagesThatAreBackedUpShowInTheStatisticsAndShedRequestsButNotHealthChecks() throws Exception {
        pool.reconfigure(limits -> limits.minThreads(1).maxThreads(2).queueCapacity(3));
        GateOptions options = GateOptions.defaults().withExemptPaths("/health");
        serve(pipeline -> {
            pipeline.addLast(new HttpServerCodec(), new WebSocketServerProtocolHandler("/chat"));
            ThreadFirstNetty.addHttp(pipeline, pool, this::handle, options);
            pipeline.addLast(
                    ThreadFirstNetty.offload(pool, TextWebSocketFrame.class, (context, frame) -> awaitRelease()));
        });
        for (int i = 0; i < 5; i++) {
            RawHttp1 socket = connect().send(HANDSHAKE);
            socket.expect(101);
            socket.send(HI + HI);
        }

        awaitBacklog(3);
        awaitChannelBacklog(5);
        assertThat(pool.stats().busy()).isEqualTo(2);
        connect().get("/new").expect(503);
        connect().get("/health").expect("/health");
    }

    @Test
    void onePortServesHttp1AndBothWaysIntoCleartextHttp2() throws Exception {
        serve(pipeline -> DocSnippets.cleartext(pipeline, pool, this::handle));

        connect().send(post("/one", "body")).expect("/onebody");
        assertThat(connectHttp2().get("/two").outcome()).isEqualTo("200 /two");
        HttpClient upgrading =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
        URI uri = URI.create("http://127.0.0.1:" + port() + "/up");
        for (int i = 0; i < 2; i++) {
            var response =
                    upgrading.send(java.net.http.HttpRequest.newBuilder(uri).build(), BodyHandlers.ofString());
            assertThat(response.version()).isEqualTo(HttpClient.Version.HTTP_2);
            assertThat(response.body()).isEqualTo("/up");
        }
        assertThat(clock.advanceUntilDone(ThreadFirstNetty.shutdownGracefully(server, PATIENCE)))
                .isTrue();
    }

    @Test
    void aReplacedHttpHandlerAnswersItsRequestAndLeavesTheRestToItsSuccessor() throws Exception {
        serveHttp();
        RawHttp1 client = connect().get("/block", "/b");
        awaitHandled(1);
        ChannelHandler successor = new SimpleChannelInboundHandler<FullHttpRequest>() {
            @Override
            protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
                Responses.send(context, Responses.framed(request, ok("successor")));
            }
        };

        accepted.get(0).pipeline().replace(ThreadFirstNetty.HTTP_HANDLER, null, successor);
        release();

        client.expect("/block", "successor");
    }
}

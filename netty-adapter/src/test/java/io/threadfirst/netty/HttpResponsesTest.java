package io.threadfirst.netty;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.kit.RawHttp1.post;
import static io.threadfirst.waiting.Eventually.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.threadfirst.GateOptions;
import io.threadfirst.kit.RawHttp1;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpResponsesTest extends NettyFixture {
    @BeforeEach
    void createPool() {
        pool(4, 10);
    }

    private RawHttp1 connectTo(BlockingHttpHandler handler) throws IOException {
        serve(pipeline -> ThreadFirstNetty.addHttp(pipeline, pool, handler));
        return connect();
    }

    @Test
    void anUnusableResponseGives500AndSaysWhy() throws Exception {
        RawHttp1 client = connectTo((channel, request) -> switch (request.uri()) {
            case "/interim" -> ok("").setStatus(HttpResponseStatus.PROCESSING);
            case "/unretained" -> ok("").replace(request.content());
            default -> null;
        });

        client.get("/null", "/interim").send(post("/unretained", "body"));

        for (String why : List.of("no response", "must be 200 or above", "retain")) {
            client.expect(500);
            assertThat(log.takeFailure()).hasMessageContaining(why);
        }
        assertThat(pool.stats().failed()).isEqualTo(3);
    }

    @Test
    void aRetainedRequestBodyCanBeEchoed() throws Exception {
        connectTo((channel, request) -> ok("").replace(request.content().retain()))
                .send(post("/", "body"))
                .expect("body");
    }

    @Test
    void aWrongContentLengthIsCorrected() throws Exception {
        RawHttp1 client = connectTo((channel, request) -> {
            FullHttpResponse response = ok("four");
            HttpUtil.setContentLength(response, 99);
            return response;
        });

        client.get("/", "/").expect("four", "four");
    }

    @Test
    void trailersAreSent() throws Exception {
        RawHttp1 client = connectTo((channel, request) -> {
            FullHttpResponse response = ok("body");
            response.trailingHeaders().set("checksum", "1");
            return response;
        });

        client.get("/").replyHead();

        assertThat(List.of(client.chunk(), client.line(), client.line())).containsExactly("body", "0", "checksum: 1");
    }

    @Test
    void headGetsTheLengthWithoutTheBody() throws Exception {
        RawHttp1 client = connectTo(this::handle).send(head("HEAD", "/abc")).get("/next");

        assertThat(client.replyHead().headers()).containsEntry("Content-Length", "4");
        client.expect("/next");
    }

    @Test
    void aLargeLastResponseIsSentWholeBeforeTheClose() throws Exception {
        String large = "x".repeat(2_000_000);
        RawHttp1 client = connectTo((channel, request) -> ok(large)).send(head("GET", "/", "Connection: close"));

        assertThat(client.reply().body()).hasSameSizeAs(large);
        client.expectEnd();
    }

    @Test
    void http10IsKeptAliveOnlyOnRequest() throws Exception {
        RawHttp1 client = connectTo(this::handle)
                .send("GET /a HTTP/1.0\r\nConnection: keep-alive\r\n\r\nGET /b HTTP/1.0\r\n\r\n");

        assertThat(client.expect(200).headers()).containsEntry("Connection", "keep-alive");
        client.expect("/b");
        client.expectEnd();
    }

    @Test
    void malformedRequestsAreRefusedWithoutTheHandler() throws Exception {
        serveHttp();
        Map<String, Integer> statuses = Map.of(
                "nonsense\r\n\r\n",
                400,
                head("POST", "/", "Transfer-Encoding: chunked") + "zz\r\n",
                400,
                head("POST", "/", "Transfer-Encoding: chunked", "Content-Length: 5") + "0\r\n\r\n",
                400,
                head("GET", "/" + "x".repeat(5_000)),
                414,
                head("GET", "/", "Cookie: " + "x".repeat(9_000)),
                431);

        for (Map.Entry<String, Integer> bad : statuses.entrySet()) {
            RawHttp1 client = connect().send(bad.getKey());
            client.expect(bad.getValue());
            client.expectEnd();
        }
        assertThat(handled).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingIsServedAfterARequestWhoseEndIsAmbiguous(boolean ownCodec) throws Exception {
        serve(pipeline -> addHttp(ownCodec ? pipeline.addLast(new HttpServerCodec()) : pipeline));

        for (String ambiguous : List.of(
                head("POST", "/", "Transfer-Encoding: chunked", "Content-Length: 5") + "0\r\n\r\n",
                "POST / HTTP/1.0\r\nConnection: keep-alive\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
                head("POST", "/", "Transfer-Encoding: gzip"))) {
            RawHttp1 client = connect().send(ambiguous + head("GET", "/smuggled"));

            assertThat(client.reply().headers()).as(ambiguous).containsEntry("Connection", "close");
            client.expectEnd();
        }
        assertThat(handled).doesNotContain("/smuggled");
        connect()
                .send(head("POST", "/", "Transfer-Encoding: chunked") + "1\r\na\r\n0\r\n\r\n" + head("GET", "/next"))
                .expect("/a", "/next");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anUnknownExpectationGets417AndEndsTheConnection(boolean streaming) throws Exception {
        if (streaming) {
            serveStreaming(exchange -> exchange.body().read());
        } else {
            serveHttp();
        }

        RawHttp1 client = connect().send(head("POST", "/", "Content-Length: 5", "Expect: foo"));

        assertThat(client.expect(417).headers()).containsEntry("Connection", "close");
        client.get("/next").expectEnd();
    }

    @Test
    void anAcceptedConnectStatesNoLength() throws Exception {
        RawHttp1 client = connectTo((channel, request) ->
                request.uri().startsWith("open") ? ok("") : ok("no").setStatus(HttpResponseStatus.FORBIDDEN));

        assertThat(client.send(head("CONNECT", "shut:443")).expect(403).body()).isEqualTo("no");
        assertThat(client.send(head("CONNECT", "open:443")).replyHead().headers())
                .isEmpty();
    }

    @Test
    void aStreamedTunnelIsNotChunked() throws Exception {
        serveStreaming(exchange -> exchange.respond(ok("raw")).flush());
        RawHttp1 client = connect().send(head("CONNECT", "open:443"));

        assertThat(client.replyHead().headers()).containsOnlyKeys("connection");
        assertThat(client.textToEnd()).isEqualTo("raw");
    }

    @Test
    void aClientThatSendsAllOfAnOversizedBodyBeforeItReadsSeesIts413() throws Exception {
        RawHttp1 client = connectTo(this::handle).send(head("POST", "/", "Transfer-Encoding: chunked"));

        resultOf(client.flood("10000\r\n" + "x".repeat(0x10000) + "\r\n", 60));

        client.expect(413);
        client.expectEnd();
    }

    @Test
    void bodiesAreLimitedToOneMebibyteByDefault() throws Exception {
        RawHttp1 client = connectTo(this::handle);

        client.send(post("/", "x".repeat(1 << 20))).expect(200);
        client.send(head("POST", "/", "Content-Length: " + ((1 << 20) + 1))).expect(413);
    }

    @Test
    void badArgumentsAreNamed() {
        ChannelPipeline unregistered = new io.netty.channel.local.LocalChannel().pipeline();

        assertThatThrownBy(() -> ThreadFirstNetty.addHttp(unregistered, pool, this::handle, GateOptions.defaults(), -1))
                .hasMessageContaining("maxBodyBytes (-1)");
        assertThatThrownBy(() -> ThreadFirstNetty.addHttp(unregistered, null, this::handle))
                .hasMessageContaining("pool");
        assertThatThrownBy(() -> addHttp(unregistered)).hasMessageContaining("event loop");
    }
}

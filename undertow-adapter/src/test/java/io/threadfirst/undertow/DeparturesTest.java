package io.threadfirst.undertow;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.kit.RawHttp1.post;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.Tls;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** HTTP/1 clients that close their connections, or only their output, while their requests wait. */
class DeparturesTest extends UndertowFixture {
    @ParameterizedTest
    @ValueSource(strings = {"get", "reset", "post", "lateBody", "TLSv1.3", "TLSv1.2"})
    void requestsWhoseClientsHaveLeftGiveUpTheirPlacesAndSockets(String kind) throws Exception {
        builder.addHttpsListener(0, LOOPBACK, Tls.CONTEXT);
        serve(limits(1, 100));
        fillThreads();
        List<Socket> clients = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            clients.add(sendRequest(kind));
        }
        awaitBacklog(10);

        for (Socket client : clients) {
            if (kind.equals("lateBody")) {
                client.getOutputStream().write("body".getBytes(ISO_8859_1));
            }
            client.setSoLinger(kind.equals("reset"), 0);
            client.close();
        }

        awaitBacklog(0);
        awaitCount("open connections", this::connectionsOpen, 0);
        awaitCount("buffered bytes", () -> pool.stats().bufferedBytes(), 0);
        assertThat(handled).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"get", "post", "lateBody", "TLSv1.3"})
    void aClientThatOnlyShutsItsOutputGetsItsWholeAnswer(String kind) throws Exception {
        builder.addHttpsListener(0, LOOPBACK, Tls.CONTEXT);
        serve(
                limits(1, 1),
                exchange -> exchange.getResponseSender()
                        .send("got " + new String(exchange.getInputStream().readAllBytes(), ISO_8859_1)));
        fillThreads();
        Socket client = sendRequest(kind);
        awaitBacklog(1);
        if (kind.equals("lateBody")) {
            client.getOutputStream().write("body".getBytes(ISO_8859_1));
        }

        client.shutdownOutput();

        assertThat(client.getInputStream().readNBytes(3)).asString().isEqualTo("HTT");
        release();
        assertThat(client.getInputStream().readAllBytes())
                .asString()
                .startsWith("P/1.1 200 OK\r\n")
                .endsWith(kind.equals("post") || kind.equals("lateBody") ? "\r\n\r\ngot body" : "\r\n\r\ngot ");
    }

    @Test
    void requestsPipelinedBehindAWaitingOneAreAnsweredInFull() throws Exception {
        serve(limits(1, 2));
        fillThreads();
        RawHttp1 client = admit("/first");

        client.get("/second", "/third").halfClose();

        assertThat(client.text(1)).isEqualTo("H");
        release();
        assertThat("H" + client.textToEnd())
                .matches("(?s)HTTP/1.1 200 OK.*/firstHTTP/1.1 200 OK.*/secondHTTP/1.1 200 OK.*/third");
    }

    private Socket sendRequest(String kind) throws IOException {
        Socket client = kind.startsWith("TLS") ? connectTls(kind) : connectSocket();
        String request = switch (kind) {
            case "post" -> post("/", "body");
            case "lateBody" -> head("POST", "/", "Content-Length: 4");
            default -> head("GET", "/");
        };
        client.getOutputStream().write(request.getBytes(ISO_8859_1));
        return client;
    }

    private long connectionsOpen() {
        return server.undertow().getWorker().getMXBean().getServerMXBeans().stream()
                .mapToLong(listener -> listener.getConnectionCount())
                .sum();
    }
}

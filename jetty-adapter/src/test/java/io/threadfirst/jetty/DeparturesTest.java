package io.threadfirst.jetty;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.kit.RawHttp1.post;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.RawHttp1;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.jetty.io.Content;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** HTTP/1.1 clients that leave, or only seem to, while their requests wait. */
class DeparturesTest extends JettyFixture {
    private final List<String> ran = new CopyOnWriteArrayList<>();

    @BeforeEach
    void serveStalled() throws Exception {
        serve(1, 1_000, handler((request, response, callback) -> {
            ran.add(request.getHttpURI().getPath());
            Content.Sink.write(response, true, request.getHttpURI().getPath(), callback);
        }));
        fillThreads();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void clientsThatLeftLoseTheirPlacesAndSocketsAndAreNotRun(boolean reset) throws Exception {
        List<Socket> leaving = new ArrayList<>();
        for (int i = 1; i <= 100; i++) {
            Socket socket = closeLater(new Socket(InetAddress.getLoopbackAddress(), port()));
            socket.setSoLinger(reset, 0);
            socket.getOutputStream().write((i % 2 == 0 ? head("GET", "/") : post("/", "x")).getBytes(ISO_8859_1));
            leaving.add(socket);
            awaitBacklog(i);
        }
        RawHttp1 staying = admit("/staying");

        for (Socket socket : leaving) {
            socket.close();
        }

        awaitBacklog(1);
        awaitCount("connections", () -> connector.getConnectedEndPoints().size(), 1);
        release();
        staying.expect("/staying");
        assertThat(ran).containsExactly("/staying");
    }

    @Test
    void aClientThatHasOnlyFinishedSendingGetsItsAnswersAndNothingElse() throws Exception {
        RawHttp1 halfClosed = connect().get("/first", "/second");
        halfClosed.halfClose();
        awaitBacklog(1);
        // Each of these goes only after the server has looked at both sockets twice.
        for (int i = 0; i < 2; i++) {
            admit("/leaving").close();
            awaitBacklog(1);
        }

        release();

        halfClosed.expect("/first", "/second");
        halfClosed.expectEnd();
    }
}

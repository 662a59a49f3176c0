package io.threadfirst.examples;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.threadfirst.kit.Call;
import io.threadfirst.kit.Client;
import io.threadfirst.kit.JdkTool;
import io.threadfirst.kit.Protocol;
import io.threadfirst.kit.RawHttp1;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each test has a JVM and a port of its own, so they run concurrently. */
@Execution(ExecutionMode.CONCURRENT)
class PackagedJarIT {
    private static final Pattern LISTENING = Pattern.compile("is listening on http://127\\.0\\.0\\.1:(\\d+)");

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void servesWithItsFlagsAndDrainsQuietlyWhenToldToEnd(ServerKind kind) throws Exception {
        String flags = " --port 0 --min-threads 2 --max-threads 7 --queue-capacity 9 --max-wait-ms 40000";
        try (ServerSocket backend = new ServerSocket(0, 2, InetAddress.getLoopbackAddress());
                JdkTool jar = runJar(kind + flags + " --backend http://127.0.0.1:" + backend.getLocalPort())) {
            backend.setSoTimeout((int) PATIENCE.toMillis());
            jar.awaitOutput("Ctrl-C");
            String greeting = jar.output();
            assertThat(greeting)
                    .startsWith(kind.title() + " is listening")
                    .contains("2 to 7 threads; 9 requests may wait, for 40000 ms each");
            int port = parsePort(greeting);

            try (Client http1 = new Client(Protocol.HTTP1, port);
                    Client http2 = new Client(Protocol.HTTP2, port)) {
                assertThat(http2.get("/hello").text()).isEqualTo("Hello\n");

                assertThat(http1.get("/metrics").text()).contains("threadfirst_");
                eventually(() -> assertThat(http1.get("/stats").text()).contains("\"busy\": 0"));
                Call first = http1.get("/backend");
                Call second = http2.get("/backend");
                try (Socket firstCall = backend.accept();
                        Socket secondCall = backend.accept()) {
                    eventually(() -> assertThat(http1.get("/stats").text()).contains("\"busy\": 2"));

                    jar.interrupt();
                    jar.awaitOutput("Draining");
                    // The drain has begun once the listener has closed.
                    eventually(() -> assertThatIOException().isThrownBy(() -> new RawHttp1(port).close()));

                    respond(firstCall);
                    respond(secondCall);
                    assertThat(first.text()).isEqualTo("late\n");
                    assertThat(second.text()).isEqualTo("late\n");
                }
                jar.exitCode();
            }
            assertThat(jar.output().substring(greeting.length())).matches("Draining: \\d running\\RStopped\\R");
        }
    }

    private static void respond(Socket backendCall) throws IOException {
        backendCall.getOutputStream().write("HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nlate".getBytes(US_ASCII));
    }

    private static int parsePort(String greeting) {
        Matcher listening = LISTENING.matcher(greeting);
        assertThat(listening.find()).isTrue();
        return Integer.parseInt(listening.group(1));
    }

    @Test
    void withoutABackendFlagItStartsItsOwnBackend() throws Exception {
        try (JdkTool jar = runJar("netty --port 0")) {
            jar.awaitOutput("Ctrl-C");
            String greeting = jar.output();
            try (Client client = new Client(Protocol.HTTP1, parsePort(greeting))) {
                assertThat(client.get("/backend").text()).isEqualTo("Hello from the backend\n");
            }

            jar.interrupt();
            jar.exitCode();

            assertThat(jar.output().substring(greeting.length())).matches("Draining: \\d running\\RStopped\\R");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBusyPortGetsOneLineAndExitCode1(ServerKind kind) throws Exception {
        try (ServerSocket taken =
                        new ServerSocket(0, 1, RunningServer.loopback(0).getAddress());
                JdkTool jar = runJar(kind + " --port " + taken.getLocalPort())) {

            assertThat(jar.exitCode()).isEqualTo(1);
            assertThat(jar.output())
                    .hasLineCount(1)
                    .startsWith("error: cannot listen on 127.0.0.1:" + taken.getLocalPort());
        }
    }

    private JdkTool runJar(String arguments) throws IOException {
        Stream<String> jar = Stream.of("-jar", System.getProperty("runnable.jar"));
        return new JdkTool(
                folder,
                "java",
                Stream.concat(jar, Stream.of(arguments.split(" "))).toArray(String[]::new));
    }
}

package io.threadfirst.kit;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.inBackground;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A connection on which a test decides exactly what is sent and read, and when. Each character is one byte. */
public final class RawHttp1 implements AutoCloseable {
    /** Small, so that a side that stops reading soon holds up the other. */
    private static final int SOCKET_BUFFER_BYTES = 64 * 1024;

    /** A response. The names of its headers are in any case. */
    public record Reply(int status, Map<String, String> headers, String body) {}

    private final Socket socket = new Socket();
    private final InputStream in;

    public RawHttp1(int port) throws IOException {
        socket.setReceiveBufferSize(SOCKET_BUFFER_BYTES);
        socket.setSendBufferSize(SOCKET_BUFFER_BYTES);
        socket.setSoTimeout((int) PATIENCE.toMillis());
        socket.setTcpNoDelay(true);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        in = new BufferedInputStream(socket.getInputStream());
    }

    /** Returns the text of a request up to its body. */
    public static String head(String method, String target, String... headers) {
        return method + " " + target + " HTTP/1.1\r\nHost: localhost\r\n"
                + Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining()) + "\r\n";
    }

    /** Returns the text of a whole upload. */
    public static String post(String target, String body) {
        return head("POST", target, "Content-Length: " + body.length()) + body;
    }

    /** Sends the requests in one write. */
    public RawHttp1 get(String... targets) throws IOException {
        return send(Stream.of(targets).map(target -> head("GET", target)).collect(Collectors.joining()));
    }

    public RawHttp1 send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
        return this;
    }

    /** Sends from another thread, for a server that is expected to stop reading. */
    public Future<Void> flood(String text, int times) {
        return inBackground(() -> {
            for (int i = 0; i < times; i++) {
                send(text);
            }
        });
    }

    public int getLocalPort() {
        return socket.getLocalPort();
    }

    /** Ends the sending half of the connection. */
    public void halfClose() throws IOException {
        socket.shutdownOutput();
    }

    /** Reads a response, which must be chunked or state its length unless it is an interim one. */
    public Reply reply() throws IOException {
        Reply head = replyHead();
        StringBuilder body = new StringBuilder();
        if (head.headers().containsKey("Transfer-Encoding")) {
            for (String chunk = chunk(); !chunk.isEmpty(); chunk = chunk()) {
                body.append(chunk);
            }
        } else if (head.status() >= 200) {
            assertThat(head.headers()).containsKey("Content-Length");
            int length = Integer.parseInt(head.headers().get("Content-Length"));
            assertThat(body.append(text(length)).length()).as("body bytes").isEqualTo(length);
        }
        return new Reply(head.status(), head.headers(), body.toString());
    }

    /** Reads a response up to its body. */
    public Reply replyHead() throws IOException {
        String statusLine = line();
        assertThat(statusLine).startsWith("HTTP/1.");
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = line(); !line.isEmpty(); line = line()) {
            String[] header = line.split(":", 2);
            headers.put(header[0], header[1].strip());
        }
        return new Reply(Integer.parseInt(statusLine.split(" ", 3)[1]), headers, "");
    }

    public String chunk() throws IOException {
        String chunk = text(Integer.parseInt(line(), 16));
        line();
        return chunk;
    }

    public String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("the server closed the connection after: " + line);
            }
            line.append((char) next);
        }
        return line.toString().strip();
    }

    /** Reads this many bytes, or fewer if the connection ends first. */
    public String text(int length) throws IOException {
        return new String(in.readNBytes(length), ISO_8859_1);
    }

    public String textToEnd() throws IOException {
        return text(Integer.MAX_VALUE);
    }

    /** Reads a 200 response with each of these bodies. */
    public void expect(String... bodies) throws IOException {
        for (String body : bodies) {
            assertThat(expect(200).body()).isEqualTo(body);
        }
    }

    public Reply expect(int status) throws IOException {
        Reply reply = reply();
        assertThat(reply.status()).isEqualTo(status);
        return reply;
    }

    /** Waits until the server closes the connection, having sent nothing more. */
    public void expectEnd() throws IOException {
        assertThat(in.read()).as("end of stream").isEqualTo(-1);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}

package io.threadfirst.undertow;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** An HTTP/2 client that sends just the frames that it is told to: it opens no window and answers no PING by itself. */
final class FrameClient implements AutoCloseable {
    static final int DATA = 0;
    static final int HEADERS = 1;
    static final int RESET = 3;
    static final int PING = 6;
    static final int GOAWAY = 7;

    private static final int SETTINGS = 4;
    private static final int WINDOW_UPDATE = 8;
    private static final int END_STREAM = 1;
    private static final int ACK = 1;
    private static final int END_HEADERS = 4;
    private static final int INITIAL_WINDOW = 4;
    private static final int CANCEL = 8;

    record Frame(int type, int flags, int stream, ByteBuffer payload) {}

    private final Socket socket = new Socket();
    private final DataInputStream in;
    private int nextStream = 1;

    /** {@code window} is how much the server may send on each stream. */
    FrameClient(int port, int window) throws IOException {
        socket.setReceiveBufferSize(64 * 1024);
        socket.setSoTimeout((int) PATIENCE.toMillis());
        socket.setTcpNoDelay(true);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        in = new DataInputStream(socket.getInputStream());
        socket.getOutputStream().write("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".getBytes(ISO_8859_1));
        send(
                SETTINGS,
                0,
                0,
                ByteBuffer.allocate(6)
                        .putShort((short) INITIAL_WINDOW)
                        .putInt(window)
                        .array());
        send(WINDOW_UPDATE, 0, 0, ByteBuffer.allocate(4).putInt(1 << 30).array());
    }

    int get(String path) throws IOException {
        return open(END_STREAM, "GET", path);
    }

    /** {@code headers} are names and values in turn. */
    int beginPost(String path, String... headers) throws IOException {
        return open(0, "POST", path, headers);
    }

    private int open(int flags, String method, String path, String... headers) throws IOException {
        List<String> fields = new ArrayList<>(
                List.of(":method", method, ":path", path, ":scheme", "http", ":authority", "localhost"));
        fields.addAll(List.of(headers));
        ByteArrayOutputStream block = new ByteArrayOutputStream();
        for (int i = 0; i < fields.size(); i++) {
            if (i % 2 == 0) {
                block.write(0); // a literal field
            }
            block.write(fields.get(i).length());
            block.writeBytes(fields.get(i).getBytes(ISO_8859_1));
        }
        int stream = nextStream;
        nextStream += 2;
        send(HEADERS, flags | END_HEADERS, stream, block.toByteArray());
        return stream;
    }

    void data(int stream, int bytes, boolean end) throws IOException {
        send(DATA, end ? END_STREAM : 0, stream, new byte[bytes]);
    }

    void reset(int stream) throws IOException {
        send(RESET, 0, stream, ByteBuffer.allocate(4).putInt(CANCEL).array());
    }

    void acknowledge(Frame ping) throws IOException {
        send(PING, ACK, 0, ping.payload().array());
    }

    /** Returns once the server has read everything sent so far. */
    void ping() throws IOException {
        send(PING, 0, 0, new byte[8]);
        next(PING);
    }

    private void send(int type, int flags, int stream, byte[] payload) throws IOException {
        ByteBuffer frame = ByteBuffer.allocate(9 + payload.length);
        frame.putInt(payload.length << 8 | type)
                .put((byte) flags)
                .putInt(stream)
                .put(payload);
        socket.getOutputStream().write(frame.array());
    }

    Frame next() throws IOException {
        int lengthAndType = in.readInt();
        return new Frame(
                lengthAndType & 0xff,
                in.readUnsignedByte(),
                in.readInt(),
                ByteBuffer.wrap(in.readNBytes(lengthAndType >>> 8)));
    }

    /** Skips other frames, but fails on a GOAWAY that was not asked for. */
    Frame next(int type) throws IOException {
        Frame frame = next();
        for (; frame.type() != type; frame = next()) {
            assertThat(frame.type()).as("a frame other than GOAWAY").isNotEqualTo(GOAWAY);
        }
        return frame;
    }

    /** Reads up to the end of a stream's response, and returns its body. */
    String body(int stream) throws IOException {
        StringBuilder body = new StringBuilder();
        while (true) {
            Frame frame = next();
            assertThat(frame.type()).as("a frame other than GOAWAY").isNotEqualTo(GOAWAY);
            if (frame.stream() == stream && frame.type() <= HEADERS) {
                body.append(frame.type() == DATA ? ISO_8859_1.decode(frame.payload()) : "");
                if ((frame.flags() & END_STREAM) != 0) {
                    return body.toString();
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}

package io.threadfirst.jetty;

import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.RawHttp1;
import java.io.IOException;

/** HTTP/2 frames as text of one byte a character, for tests that decide what is in each packet. */
final class Frames {
    static final int DATA = 0;
    static final int HEADERS = 1;
    static final int RST_STREAM = 3;
    static final int SETTINGS = 4;
    static final int PING = 6;
    static final int GOAWAY = 7;

    static final String PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
    /** Header blocks for {@code http://localhost/}. */
    static final String GET = "\u0082\u0086\u0084\1\11localhost";

    static final String POST = "\u0083\u0086\u0084\1\11localhost";

    private Frames() {}

    static String frame(int type, int flags, int stream, String payload) {
        return bytes(payload.length(), 3) + bytes(type, 1) + bytes(flags, 1) + bytes(stream, 4) + payload;
    }

    private static String bytes(int value, int count) {
        StringBuilder text = new StringBuilder();
        for (int i = count - 1; i >= 0; i--) {
            text.append((char) ((value >> (8 * i)) & 0xff));
        }
        return text.toString();
    }

    /** Skips to the next frame of a type, and returns its payload. */
    static String awaitFrame(RawHttp1 client, int type) throws IOException {
        while (true) {
            String header = client.text(9);
            assertThat(header).as("a frame, before the connection closes").hasSize(9);
            String payload = client.text((header.charAt(0) << 16) | (header.charAt(1) << 8) | header.charAt(2));
            if (header.charAt(3) == type) {
                return payload;
            }
        }
    }
}

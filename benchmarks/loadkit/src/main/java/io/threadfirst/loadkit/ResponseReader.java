package io.threadfirst.loadkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Locale;

/** Finds the status and the end of one response, which must have a {@code Content-Length}. */
final class ResponseReader {
    private static final String LENGTH = "\r\ncontent-length:";

    private final StringBuilder received = new StringBuilder();
    private int length = -1;
    private int status;
    private boolean closes;

    /** Takes more bytes, and returns whether the response is now complete. */
    boolean accept(ByteBuffer bytes) throws IOException {
        received.append(ISO_8859_1.decode(bytes));
        if (length < 0) {
            int headEnd = received.indexOf("\r\n\r\n");
            if (headEnd < 0) {
                return false;
            }
            String head = received.substring(0, headEnd + 2).toLowerCase(Locale.ROOT);
            int field = head.indexOf(LENGTH);
            if (field < 0) {
                throw new IOException("a response without Content-Length: " + head);
            }
            int value = field + LENGTH.length();
            length = headEnd
                    + 4
                    + Integer.parseInt(
                            head.substring(value, head.indexOf('\r', value)).strip());
            status = Integer.parseInt(head, 9, 12, 10);
            closes = head.contains("\r\nconnection: close");
        }
        return received.length() >= length;
    }

    int status() {
        return status;
    }

    boolean closesConnection() {
        return closes;
    }
}

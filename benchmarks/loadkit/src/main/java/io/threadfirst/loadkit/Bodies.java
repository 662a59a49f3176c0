package io.threadfirst.loadkit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** The bodies that a {@link TestServer} reads and writes, whichever server it is. */
public final class Bodies {
    /** The length of an upload or a download. */
    public static final int LARGE = 1_000_000;
    /** The path whose request body is read. It fails unless that is {@link #LARGE}. */
    public static final String UPLOAD = "/upload";
    /** The path whose answer is {@link #LARGE}. */
    public static final String DOWNLOAD = "/download";

    private static final byte[] SHORT_ANSWER = "ok\n".getBytes(US_ASCII);
    private static final byte[] LARGE_ANSWER = new byte[LARGE];

    private Bodies() {}

    static void consume(InputStream upload) throws IOException {
        long length = upload.transferTo(OutputStream.nullOutputStream());
        if (length != LARGE) {
            throw new IOException("the upload had " + length + " bytes, not " + LARGE);
        }
    }

    static byte[] answerTo(String path) {
        return path.equals(DOWNLOAD) ? LARGE_ANSWER : SHORT_ANSWER;
    }
}

package io.threadfirst.jetty;

import io.threadfirst.RequestGate;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.io.AbstractConnection;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.ssl.SslConnection;
import org.jspecify.annotations.Nullable;

/** Estimates what a request pins for as long as it waits. {@link Http2Uploads} counts an HTTP/2 body as it arrives. */
final class WaitingBytes {
    /** A head of this size is small change beside the objects of any request, which the queue's capacity bounds. */
    private static final int USUAL_HEAD = 2048;

    private static final int FIELD_OBJECTS = 96;
    /** A record that has yet to be decrypted, and one that has been. */
    private static final int TLS_BUFFERS = 2 * 20 * 1024;

    private WaitingBytes() {}

    static long of(GatedRequest request, RequestGate admission, @Nullable String path) {
        long bytes = request.isHttp1() && request.hasBody() ? readBuffers(request) : 0;
        if (admission.isCrowded() && !admission.isExempt(path)) {
            long head = head(request);
            bytes += head > USUAL_HEAD ? head : 0;
        }
        return bytes;
    }

    /** Jetty reads no more of an HTTP/1 body than came with the head. */
    private static long readBuffers(GatedRequest request) {
        Connection connection = request.getConnectionMetaData().getConnection();
        return (connection instanceof AbstractConnection sized ? sized.getInputBufferSize() : 0L)
                + (connection.getEndPoint() instanceof SslConnection.SslEndPoint ? TLS_BUFFERS : 0);
    }

    private static long head(GatedRequest request) {
        long bytes = length(request.getHttpURI().getPath())
                + length(request.getHttpURI().getQuery());
        for (HttpField field : request.getHeaders()) {
            bytes += FIELD_OBJECTS + length(field.getName()) + length(field.getValue());
        }
        return bytes;
    }

    private static long length(@Nullable String text) {
        return text == null ? 0 : text.length();
    }
}

package io.threadfirst.loadkit.incident;

import java.io.Closeable;
import java.io.IOException;

/** What a server's handlers wait for. */
public interface Backend extends Closeable {
    /** Does the work of one request. */
    void serve(String path, Trouble trouble) throws Exception;

    /** Returns the number of requests at once beyond which it gets no more done. */
    int slots();

    @Override
    default void close() throws IOException {}
}

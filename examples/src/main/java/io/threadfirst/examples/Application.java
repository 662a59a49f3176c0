package io.threadfirst.examples;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The blocking code that a server runs: it stands for your own. */
@FunctionalInterface
interface Application {
    /**
     * Answers one request.
     *
     * @param path the undecoded path
     * @param query the undecoded query, if there is one
     */
    Reply answer(String path, @Nullable String query, InputStream body) throws IOException, InterruptedException;
}

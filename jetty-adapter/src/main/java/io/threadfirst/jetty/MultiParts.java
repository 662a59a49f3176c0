package io.threadfirst.jetty;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.MultiPartFormData;
import org.jspecify.annotations.Nullable;

/**
 * Jetty finds a request's multipart files in an attribute, and deletes them when the response is complete and the handler
 * has returned. To Jetty the handler is the gate, so a gated request keeps the attribute to itself, and does the deleting.
 */
final class MultiParts {
    private static final String ATTRIBUTE = MultiPartFormData.class.getName();
    /** Early releases of 12.0 leave the files to the application. */
    private static final boolean DELETED_BY_JETTY = Arrays.stream(MultiPartFormData.class.getMethods())
            .anyMatch(method -> method.getName().equals("getParts") && method.getParameterCount() == 1);

    private MultiParts() {}

    static boolean isAttribute(String name) {
        return DELETED_BY_JETTY && ATTRIBUTE.equals(name);
    }

    static void delete(@Nullable Object attribute) {
        if (attribute instanceof MultiPartFormData.Parts parts) {
            parts.close();
        } else if (attribute instanceof CompletableFuture<?> parsed
                && parsed.isDone()
                && !parsed.isCompletedExceptionally()) {
            delete(parsed.join());
        }
    }
}

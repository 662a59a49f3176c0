package io.threadfirst.undertow;

import static java.util.Objects.requireNonNull;

import io.undertow.Undertow;
import io.undertow.server.HttpServerExchange;
import io.undertow.util.AttachmentKey;
import io.undertow.util.Headers;
import io.undertow.util.StatusCodes;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Tells that a servlet threw, which its container keeps to itself, by the answer that the container gave. It goes by
 * reflection, since servlets are an optional part of Undertow.
 */
final class ServletFailures {
    private static final String CONTEXT = "io.undertow.servlet.handlers.ServletRequestContext";
    private static final Integer NO_SEND_ERROR = -1;
    private static final @Nullable ServletFailures INSTANCE = ifServletsArePresent();

    private final AttachmentKey<?> contextKey;
    private final Method getErrorCode;
    private final Method getRequest;
    private final Method getAttribute;

    private ServletFailures(Class<?> context) throws ReflectiveOperationException {
        contextKey = (AttachmentKey<?>) context.getField("ATTACHMENT_KEY").get(null);
        getErrorCode = context.getMethod("getErrorCode");
        getRequest = context.getMethod("getOriginalRequest");
        getAttribute = getRequest.getReturnType().getMethod("getAttribute", String.class);
    }

    private static @Nullable ServletFailures ifServletsArePresent() {
        try {
            return new ServletFailures(Class.forName(CONTEXT, true, Undertow.class.getClassLoader()));
        } catch (ReflectiveOperationException | LinkageError absent) {
            return null;
        }
    }

    static boolean servletThrew(HttpServerExchange exchange) {
        return INSTANCE != null
                && exchange.getStatusCode() == StatusCodes.INTERNAL_SERVER_ERROR
                && INSTANCE.isAnswerToException(exchange);
    }

    private boolean isAnswerToException(HttpServerExchange exchange) {
        Object context = exchange.getAttachment(contextKey);
        if (context == null) {
            return false;
        }
        Object request = requireNonNull(NonPublicMembers.call(getRequest, context));
        if (NonPublicMembers.call(getAttribute, request, "jakarta.servlet.error.exception") != null) {
            return true;
        }
        // Without an error page, the container writes HTML of its own, as it does for a sendError.
        String type = exchange.getResponseHeaders().getFirst(Headers.CONTENT_TYPE);
        return type != null
                && type.startsWith("text/html")
                && NO_SEND_ERROR.equals(NonPublicMembers.call(getErrorCode, context));
    }
}

package io.threadfirst.jetty;

import java.lang.reflect.Field;
import org.eclipse.jetty.server.AsyncRequestLogWriter;
import org.eclipse.jetty.server.CustomRequestLog;
import org.eclipse.jetty.server.RequestLog;
import org.eclipse.jetty.server.RequestLogWriter;

/**
 * Tells which request logs a selector may call, as it does for a request that has ended by the time it leaves the gate.
 * Allowing them makes Spring Boot with an access log 1.15 times as fast.
 */
final class RequestLogs {
    private RequestLogs() {}

    /** Returns whether a log only appends to a file or a queue, and calls no application code. */
    static boolean isHarmless(RequestLog log) {
        return log instanceof CustomRequestLog own
                && own.getClass() == CustomRequestLog.class
                && isHarmless(own.getWriter())
                // This asks the login service.
                && !own.getFormatString().contains("{d}u")
                && !mayHaveFilter(own);
    }

    /** Without a file name it writes to standard error, which may be a full pipe. */
    private static boolean isHarmless(RequestLog.Writer writer) {
        return writer.getClass() == AsyncRequestLogWriter.class
                || (writer.getClass() == RequestLogWriter.class && ((RequestLogWriter) writer).getFileName() != null);
    }

    /** The filter has no getter. */
    private static boolean mayHaveFilter(CustomRequestLog log) {
        try {
            Field filter = CustomRequestLog.class.getDeclaredField("_filter");
            return !filter.trySetAccessible() || filter.get(log) != null;
        } catch (ReflectiveOperationException e) {
            return true;
        }
    }
}

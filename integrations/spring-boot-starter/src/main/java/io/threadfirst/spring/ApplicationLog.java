package io.threadfirst.spring;

import java.text.MessageFormat;
import java.util.ResourceBundle;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Writes straight to the application's log. The platform's logger gets there through {@code java.util.logging}, whose
 * shutdown hook cuts that way while the server is still draining.
 */
final class ApplicationLog implements System.Logger {
    static final ApplicationLog INSTANCE = new ApplicationLog(true);
    /** For our own small lanes, which are meant to be full in an overload. */
    static final ApplicationLog ERRORS_ONLY = new ApplicationLog(false);

    private final boolean warns;

    private ApplicationLog(boolean warns) {
        this.warns = warns;
    }

    /** Looked up each time, since Boot may replace the logging system when it restarts. */
    static Log get() {
        return LogFactory.getLog(INSTANCE.getName());
    }

    static void unprotected(String server) {
        get().warn("ThreadFirst protects nothing on " + server + ": it needs Spring MVC on embedded Jetty or Undertow");
    }

    @Override
    public String getName() {
        return "io.threadfirst";
    }

    @Override
    public boolean isLoggable(Level level) {
        return level == Level.ERROR ? get().isErrorEnabled() : warns && get().isWarnEnabled();
    }

    /** The pool logs only warnings and errors. */
    @Override
    public void log(Level level, @Nullable ResourceBundle bundle, String message, @Nullable Throwable cause) {
        if (level == Level.ERROR) {
            get().error(message, cause);
        } else if (warns) {
            get().warn(message, cause);
        }
    }

    @Override
    public void log(Level level, @Nullable ResourceBundle bundle, String format, Object @Nullable ... values) {
        log(level, bundle, values == null ? format : MessageFormat.format(format, values), (Throwable) null);
    }
}

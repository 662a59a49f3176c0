package io.threadfirst.kit;

import static io.threadfirst.waiting.Eventually.nextOf;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/**
 * Takes the place of java.util.logging's console until it is closed. It keeps what should alarm: errors, warnings with
 * a stack trace, and every warning of Netty or its adapter. A {@link Client}'s entries say nothing of the server.
 */
public final class LogWatch extends Handler {
    /** Kept here, since a module without Jetty's client cannot load {@link Client}. */
    static final String CLIENT_THREAD = "client";

    private final Logger root = Logger.getLogger("");
    private final Handler[] console = root.getHandlers();
    private final BlockingQueue<LogRecord> alarming = new LinkedBlockingQueue<>();

    public LogWatch() {
        List.of(console).forEach(root::removeHandler);
        root.addHandler(this);
    }

    public List<String> alarming() {
        return alarming.stream().map(new SimpleFormatter()::format).toList();
    }

    /** Waits for an entry that the test expects, removes it, and returns its exception. */
    public Throwable takeFailure() {
        return nextOf(alarming).getThrown();
    }

    @Override
    public void publish(LogRecord record) {
        // Jetty's HTTP/2 client races with itself when a response ends, and logs that though the call succeeds.
        if (Thread.currentThread().getName().equals(CLIENT_THREAD)) {
            return;
        }
        boolean strict = record.getThrown() != null
                || String.valueOf(record.getLoggerName()).contains(".netty");
        if (record.getLevel().intValue() >= (strict ? Level.WARNING : Level.SEVERE).intValue()) {
            alarming.add(record);
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        root.removeHandler(this);
        List.of(console).forEach(root::addHandler);
    }
}

package io.threadfirst;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Collects what pools log during a test, in place of the console. */
public final class CapturedLog extends Handler implements BeforeEachCallback, AfterEachCallback {
    private static final Logger LOGGER = Logger.getLogger("io.threadfirst");

    private final List<LogRecord> records = new CopyOnWriteArrayList<>();

    private volatile Runnable onPublish = () -> {};

    /** Makes each line take as long as {@code delay} does, after it has been collected. */
    void slowDownWith(Runnable delay) {
        onPublish = delay;
    }

    public List<String> lines(String containing) {
        return records(containing).stream().map(LogRecord::getMessage).toList();
    }

    List<Throwable> causes(String containing) {
        return records(containing).stream().map(LogRecord::getThrown).toList();
    }

    private List<LogRecord> records(String containing) {
        return records.stream()
                .filter(record -> record.getMessage().contains(containing))
                .toList();
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        LOGGER.setUseParentHandlers(false);
        LOGGER.addHandler(this);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        LOGGER.removeHandler(this);
    }

    @Override
    public void publish(LogRecord record) {
        records.add(record);
        onPublish.run();
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}

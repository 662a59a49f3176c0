package io.threadfirst;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadFactory;

/** A thread factory that can be made to fail, and that collects what its threads report. */
final class Factory implements ThreadFactory {
    enum Fault {
        RETURNS_NULL(IllegalStateException.class),
        THROWS(SecurityException.class),
        START_THROWS(OutOfMemoryError.class);

        final Class<? extends Throwable> cause;

        Fault(Class<? extends Throwable> cause) {
            this.cause = cause;
        }
    }

    final List<Throwable> reported = new CopyOnWriteArrayList<>();
    /** Null while the factory works. */
    volatile Fault fault;

    @Override
    public Thread newThread(Runnable work) {
        Fault current = fault;
        if (current == null) {
            Thread thread = new Thread(work);
            thread.setDaemon(true);
            thread.setUncaughtExceptionHandler((where, failure) -> reported.add(failure));
            return thread;
        }
        return switch (current) {
            case RETURNS_NULL -> null;
            case THROWS -> throw new SecurityException("no more threads");
            case START_THROWS ->
                new Thread(work) {
                    @Override
                    public synchronized void start() {
                        throw new OutOfMemoryError("unable to create native thread");
                    }
                };
        };
    }
}

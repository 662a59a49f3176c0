package io.threadfirst.internal.worker;

import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Thread factories whose threads keep nothing of the thread that happened to make the pool grow. */
public final class PoolThreads {
    private PoolThreads() {}

    /** Returns a factory of numbered threads, in the calling thread's group. */
    @SuppressWarnings("ThreadPriorityCheck") // the priority is a user setting
    public static ThreadFactory named(String prefix, boolean daemon, int priority, @Nullable ClassLoader loader) {
        ThreadGroup group = Thread.currentThread().getThreadGroup();
        AtomicLong count = new AtomicLong();
        return pinning(
                loader,
                work -> withoutCallers(() -> {
                    Thread thread = new Thread(group, work, prefix + count.incrementAndGet(), 0, false);
                    thread.setDaemon(daemon);
                    thread.setPriority(priority);
                    return thread;
                }));
    }

    /** Returns a factory for one of the pool's timers. */
    public static ThreadFactory timer(String name) {
        return named("threadfirst-" + name + "-", true, Thread.NORM_PRIORITY, PoolThreads.class.getClassLoader());
    }

    public static ThreadFactory pinning(@Nullable ClassLoader loader, ThreadFactory factory) {
        return work -> {
            Thread thread = factory.newThread(work);
            if (thread != null) {
                thread.setContextClassLoader(loader);
            }
            return thread;
        };
    }

    /** Before JDK 24, a new thread keeps the class loader of every class on its creator's stack. */
    @SuppressWarnings("removal")
    private static Thread withoutCallers(PrivilegedAction<Thread> creation) {
        return AccessController.doPrivileged(creation);
    }
}

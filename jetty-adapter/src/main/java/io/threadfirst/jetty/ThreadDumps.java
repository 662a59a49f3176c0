package io.threadfirst.jetty;

import io.threadfirst.BusyThreads;
import org.eclipse.jetty.util.component.Dumpable;
import org.eclipse.jetty.util.component.DumpableCollection;

/** Describes threads for Jetty's {@code dump} and its MBean. */
final class ThreadDumps {
    private ThreadDumps() {}

    /** Lists each thread with its top frame, or with its whole stack. */
    static Dumpable of(String title, BusyThreads<?> busy, boolean detailed) {
        return new DumpableCollection(
                title,
                busy.threads().stream()
                        .map(thread -> describe(thread, detailed))
                        .toList());
    }

    @SuppressWarnings("deprecation") // threadId() came after Java 17
    static long id(Thread thread) {
        return thread.getId();
    }

    static Dumpable describe(Thread thread, boolean detailed) {
        StackTraceElement[] stack = thread.getStackTrace();
        String line = thread.getName() + " " + thread.getState() + " tid=" + id(thread);
        return detailed || stack.length == 0
                ? (out, indent) -> Dumpable.dumpObjects(out, indent, line, (Object[]) stack)
                : (out, indent) -> Dumpable.dumpObjects(out, indent, line + " @ " + stack[0]);
    }
}

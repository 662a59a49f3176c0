package io.threadfirst.internal.observe;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Says where threads are, grouped by stack. */
final class StackSummary {
    /** Each stack costs a safepoint. */
    private static final int MAX_THREADS = 256;

    private static final int MAX_GROUPS = 5;
    private static final int CALLER_FRAMES = 4;
    private static final String NEXT_FRAME = "\n      at ";

    private StackSummary() {}

    /** Returns a few indented lines for each of the largest groups. */
    static String of(List<Thread> threads) {
        int read = Math.min(threads.size(), MAX_THREADS);
        String outOf = " of " + read + (read < threads.size() ? " sampled" : "") + " in ";
        return threads.stream()
                .limit(read)
                .collect(groupingBy(thread -> place(thread.getStackTrace()), counting()))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MAX_GROUPS)
                .map(group -> "\n  " + group.getValue() + outOf + group.getKey())
                .collect(joining());
    }

    /**
     * Shows the JDK method that was called and the frame that called it, which say what the thread waits for, and then
     * the application's own frames, which say why. The frames of libraries in between say little.
     */
    private static String place(StackTraceElement[] stack) {
        int caller = first(stack, frame -> !Frames.isJdk(frame));
        if (caller == stack.length) {
            return "no task";
        }
        int own = first(stack, Frames::isApplications);
        int from = Math.max(caller - 1, 0);
        if (own == stack.length || own <= caller + 1) {
            return format(stack, from, caller + CALLER_FRAMES);
        }
        return format(stack, from, caller + 1) + "\n      ..." + NEXT_FRAME
                + format(stack, own, own + CALLER_FRAMES - 1);
    }

    private static int first(StackTraceElement[] stack, Predicate<StackTraceElement> wanted) {
        return (int) Arrays.stream(stack).takeWhile(wanted.negate()).count();
    }

    private static String format(StackTraceElement[] stack, int from, int to) {
        return Arrays.stream(stack, from, Math.min(to, stack.length))
                .map(StackSummary::format)
                .collect(joining(NEXT_FRAME));
    }

    /** Leaves out the class loader and the module. */
    private static String format(StackTraceElement frame) {
        return new StackTraceElement(
                        frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber())
                .toString();
    }
}

package io.threadfirst.internal.settings;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JVM's memory limits. It is a class of its own so that a pool of plain tasks never pays for reading them. */
final class JvmMemory {
    private static final Pattern DIRECT = Pattern.compile("-xx:maxdirectmemorysize=0*([1-9]\\d*)([kmgt]?)");

    /** Servers buffer in the heap or in direct memory, so the lower of the two counts. */
    static final long LIMIT = limit(
            Runtime.getRuntime().maxMemory(),
            ManagementFactory.getRuntimeMXBean().getInputArguments());

    private JvmMemory() {}

    /** No API in {@code java.management} gives the direct limit. Without the option it is the heap's. */
    static long limit(long heap, List<String> jvmOptions) {
        long direct = heap;
        for (String option : jvmOptions) {
            Matcher size = DIRECT.matcher(option.toLowerCase(Locale.ROOT));
            if (size.matches()) {
                int shift = size.group(2).isEmpty() ? 0 : 10 * ("kmgt".indexOf(size.group(2)) + 1);
                direct = Long.parseLong(size.group(1)) << shift;
            }
        }
        return Math.min(heap, direct);
    }
}

package io.threadfirst.undertow;

import io.undertow.Version;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Refuses, at start-up, an Undertow on which the adapter would fail later. */
final class SupportedVersions {
    private static final String LOWEST = "2.3.13";
    private static final Pattern NUMBERS = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)");

    /** The classes that use {@link NonPublicMembers}. */
    static final List<Class<?>> REFLECTIVE = List.of(
            BuilderSettings.class,
            EarlyBytes.class,
            Http1Reads.class,
            Http2Buffers.class,
            Http2Farewell.class,
            Http2Resets.class,
            Http2Streams.class,
            Listeners.class,
            RequestBodies.class,
            ServletFailures.class,
            Sockets.class,
            ThreadLeftovers.class);

    private SupportedVersions() {}

    static void check() {
        check(String.valueOf(Version.getVersionString()));
        for (Class<?> type : REFLECTIVE) {
            try {
                MethodHandles.lookup().ensureInitialized(type);
            } catch (ExceptionInInitializerError e) {
                throw e.getCause() instanceof IllegalStateException missing ? missing : new IllegalStateException(e);
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    /** A repackaged Undertow may not know its version, and is then judged by its members alone. */
    static void check(String found) {
        int[] numbers = numbersOf(found);
        if (numbers.length > 0 && Arrays.compare(numbers, numbersOf(LOWEST)) < 0) {
            throw new IllegalStateException("ThreadFirst needs Undertow " + LOWEST + " or later, but found " + found);
        }
    }

    private static int[] numbersOf(String version) {
        Matcher numbers = NUMBERS.matcher(version);
        return IntStream.rangeClosed(1, numbers.lookingAt() ? 3 : 0)
                .map(group -> Integer.parseInt(numbers.group(group)))
                .toArray();
    }
}

package io.threadfirst.jetty;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.util.Jetty;

/** The version of Jetty that is present. One that cannot be read, as in a repackaged jar, counts as recent. */
final class JettyVersion {
    private static final Pattern NUMBERS = Pattern.compile("([1-9]\\d{0,3})\\.(\\d{1,4})\\.(\\d{1,4})");
    private static final String LOWEST = "12.0.9";

    static final boolean AT_LEAST_12_0_25 = !isBefore(Jetty.VERSION, "12.0.25");
    static final boolean AT_LEAST_12_1 = !isBefore(Jetty.VERSION, "12.1.0");

    private JettyVersion() {}

    static void check(String owner) {
        check(owner, Jetty.VERSION);
    }

    static void check(String owner, String found) {
        if (isBefore(found, LOWEST)) {
            throw new IllegalStateException(
                    "%s: Jetty %s is too old; the lowest supported version is %s".formatted(owner, found, LOWEST));
        }
    }

    private static boolean isBefore(String version, String other) {
        return Arrays.compare(numbers(version), numbers(other)) < 0;
    }

    private static int[] numbers(String version) {
        Matcher numbers = NUMBERS.matcher(version);
        return numbers.lookingAt()
                ? Arrays.stream(numbers.group().split("\\."))
                        .mapToInt(Integer::parseInt)
                        .toArray()
                : new int[] {Integer.MAX_VALUE};
    }
}

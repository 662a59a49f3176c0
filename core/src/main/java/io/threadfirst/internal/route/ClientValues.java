package io.threadfirst.internal.route;

import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads a tenant and a timeout from text that a client may have written, and that may therefore be anything. */
public final class ClientValues {
    public static final long NO_TIMEOUT = Long.MAX_VALUE;

    private static final int LONGEST_TENANT = 128;
    /** Over 30 years, in milliseconds. */
    private static final int MOST_DIGITS = 12;

    private ClientValues() {}

    /** Returns null for a blank value, and a digest for a long one, since tokens often differ only at their ends. */
    public static @Nullable String tenant(@Nullable String value) {
        if (value == null || value.isBlank()) {
            return null;
        }
        String tenant = value.strip();
        return tenant.length() <= LONGEST_TENANT
                ? tenant
                : UUID.nameUUIDFromBytes(tenant.getBytes(StandardCharsets.UTF_8))
                        .toString();
    }

    /** Returns {@link #NO_TIMEOUT} unless the value is a whole number of milliseconds. */
    public static long timeoutNanos(@Nullable String value) {
        String digits = value == null ? "" : value.strip();
        if (digits.isEmpty() || digits.length() > MOST_DIGITS) {
            return NO_TIMEOUT;
        }
        for (int i = 0; i < digits.length(); i++) {
            if (digits.charAt(i) < '0' || digits.charAt(i) > '9') {
                return NO_TIMEOUT;
            }
        }
        return TimeUnit.MILLISECONDS.toNanos(Long.parseLong(digits));
    }
}

package io.threadfirst.internal.settings;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Argument checks whose errors name the owner, the setting and the value. */
public record Check(String owner) {

    public <T> T notNull(String setting, @Nullable T value) {
        if (value == null) {
            throw new NullPointerException(owner + ": " + setting + " is null");
        }
        return value;
    }

    public int atLeast(String setting, int value, int least) {
        if (value < least) {
            throw failure(setting, value, "must be at least " + least);
        }
        return value;
    }

    public int between(String setting, int value, int least, int most) {
        if (value < least || value > most) {
            throw failure(setting, value, "must be from " + least + " to " + most);
        }
        return value;
    }

    /** Returns the duration in nanoseconds, saturating at 292 years. */
    public long notNegative(String setting, @Nullable Duration value) {
        Duration duration = notNull(setting, value);
        if (duration.isNegative()) {
            throw failure(setting, duration, "must not be negative");
        }
        return TimeUnit.NANOSECONDS.convert(duration);
    }

    public long positive(String setting, @Nullable Duration value) {
        Duration duration = notNull(setting, value);
        if (duration.isNegative() || duration.isZero()) {
            throw failure(setting, duration, "must be positive");
        }
        return TimeUnit.NANOSECONDS.convert(duration);
    }

    /** Checks text that ends up in thread names, log lines and headers, where a line break could forge more. */
    public String oneLine(String setting, @Nullable String value) {
        String text = notNull(setting, value);
        if (text.isBlank()) {
            throw failure(setting, quote(text), "must not be blank");
        }
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw failure(setting, quote(text), "must not contain control characters");
        }
        return text;
    }

    public IllegalArgumentException failure(String setting, Object value, String rule) {
        return failure(setting + " (" + value + ") " + rule);
    }

    public IllegalArgumentException failure(String message) {
        return new IllegalArgumentException(owner + ": " + message);
    }

    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.chars().forEach(c -> quoted.append(Character.isISOControl(c) ? "\\u%04x".formatted(c) : (char) c));
        return quoted.append('"').toString();
    }
}

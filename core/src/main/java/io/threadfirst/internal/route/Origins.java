package io.threadfirst.internal.route;

import io.threadfirst.internal.settings.Check;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Origins that a user has allowed, kept in the form that browsers send. */
public record Origins(Set<String> allowed) {
    public static final Origins NONE = new Origins(Set.of());

    private static final String ANY = "*";
    private static final Pattern ORIGIN =
            Pattern.compile("([a-z][a-z0-9+.-]*)://([a-z0-9._-]+|\\[[0-9a-f:.]+\\])(:[0-9]{1,5})?/?");

    public Origins with(Check check, String... origins) {
        Set<String> more = new HashSet<>(allowed);
        for (String origin : check.notNull("allowed origins", origins)) {
            more.add(parse(check, check.notNull("allowed origin", origin)));
        }
        return new Origins(Set.copyOf(more));
    }

    private static String parse(Check check, String given) {
        String text = given.strip().toLowerCase(Locale.ROOT);
        if (text.equals(ANY)) {
            return ANY;
        }
        Matcher parts = ORIGIN.matcher(text);
        if (!parts.matches()) {
            throw check.failure(
                    "allowed origin",
                    Check.quote(given),
                    "must be * alone, or a scheme and an ASCII host with no path, as in https://app.example.com");
        }
        String port = parts.group(3);
        boolean implied = port == null || Set.of("http:80", "https:443").contains(parts.group(1) + port);
        return parts.group(1) + "://" + parts.group(2) + (implied ? "" : port);
    }

    /** Returns the entry that allows a request's origin: the origin itself, or else {@code *}, or else null. */
    public @Nullable String entryFor(@Nullable String origin) {
        if (origin == null) {
            return null;
        }
        if (allowed.contains(origin)) {
            return origin;
        }
        return allowed.contains(ANY) ? ANY : null;
    }
}

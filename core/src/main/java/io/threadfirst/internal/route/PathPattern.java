package io.threadfirst.internal.route;

import io.threadfirst.Priority;
import io.threadfirst.internal.settings.Check;
import java.util.Comparator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A whole path, or a prefix that ends in {@code /*} and covers itself and everything below it.
 *
 * @param text as its user wrote it
 * @param body without the final {@code /*}; each {@code *} in it stands for one segment
 */
public record PathPattern(String text, String body, boolean isPrefix) {
    /** From the left, a fixed segment goes before a {@code *}, and that before a final {@code /*}. */
    static final Comparator<PathPattern> MOST_SPECIFIC_FIRST = Comparator.comparing(PathPattern::rank);

    private static final int THREADS_FOR_AN_EXEMPT_PATH = 16;
    private static final Pattern EXEMPT = Pattern.compile("/[^*?#\\s]*(?:(?<=/)\\*)?");
    private static final Pattern PART_OF_A_SEGMENT = Pattern.compile("[^/]\\*|\\*[^/]");
    private static final Pattern VARIABLE = Pattern.compile("[{}]|/:");
    private static final Pattern NOT_PLAIN = Pattern.compile("[?#%;\\\\\\s]|//|\\.\\.|/\\.(?:/|$)");

    /** Parses an exempt path, which must match exactly as clients send it. */
    public static PathPattern ofExemptPath(Check check, String given) {
        String text = check.notNull("exempt path", given).strip();
        if (!EXEMPT.matcher(text).matches()) {
            throw check.failure(
                    "exempt path",
                    Check.quote(given),
                    "must start with /, have no query or spaces, and have * only in a final /*");
        }
        return of(text, text);
    }

    /** Parses a route's pattern, in which a final slash makes no difference. */
    public static PathPattern ofRoute(Check check, String given) {
        String text = RouteKey.checkName(check, given);
        String fault = faultOf(text);
        if (fault != null) {
            throw check.failure("route", Check.quote(text), fault);
        }
        return of(text, text.endsWith("/") ? text.substring(0, text.length() - 1) : text);
    }

    private static @Nullable String faultOf(String route) {
        if (!route.startsWith("/")) {
            return "must start with /";
        }
        if (VARIABLE.matcher(route).find()) {
            return "must have * for a segment that varies, as in /users/*/orders";
        }
        if (PART_OF_A_SEGMENT.matcher(route).find()) {
            return "must have * only as a whole segment; a final /* covers everything below it";
        }
        return NOT_PLAIN.matcher(route).find()
                ? "must be a plain path, without a query, spaces, %, ;, \\, // or dots as segments"
                : null;
    }

    private static PathPattern of(String text, String path) {
        boolean isPrefix = path.endsWith("/*");
        return new PathPattern(text, isPrefix ? path.substring(0, path.length() - 2) : path, isPrefix);
    }

    /** Returns whether a request matches in a way that no server could read otherwise. */
    public boolean surelyCovers(String target) {
        int start = RequestPath.start(target);
        int end = RequestPath.end(target);
        return start != RequestPath.NONE
                && matches(target, start, end)
                && (end - start == body.length() || !RequestPath.isAmbiguous(target, start, end));
    }

    /** Returns the route of an exempt request that this covers: one for each path, named without what the client chose. */
    public RouteKey exemptRoute(String target) {
        String name = text;
        if (isPrefix) {
            String path = target.substring(RequestPath.start(target), RequestPath.end(target));
            name += "#" + Integer.toHexString(path.hashCode());
        }
        return new RouteKey(name, THREADS_FOR_AN_EXEMPT_PATH, RouteKey.POOLS_WAIT, Priority.NORMAL);
    }

    boolean matches(String path, int start, int end) {
        int at = start;
        for (int i = 0; i < body.length(); i++) {
            if (at >= end) {
                return false;
            }
            if (body.charAt(i) == '*') {
                int slash = path.indexOf('/', at);
                at = slash < 0 ? end : Math.min(slash, end);
            } else if (body.charAt(i) != path.charAt(at++)) {
                return false;
            }
        }
        return at == end || (isPrefix && path.charAt(at) == '/');
    }

    boolean coversTheSameAs(PathPattern other) {
        return body.equals(other.body) && isPrefix == other.isPrefix;
    }

    /** Returns a digit for each segment and one for the end, lower for the more specific. */
    private String rank() {
        return body.replaceAll("/[^/*]+", "0").replace("/*", "1") + (isPrefix ? "3" : "2");
    }
}

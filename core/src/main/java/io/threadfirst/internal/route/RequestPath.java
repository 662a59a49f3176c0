package io.threadfirst.internal.route;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;

/** Finds the path and its segments in a request's target, by index, so that a plain path costs no allocation. */
final class RequestPath {
    static final int NONE = -1;
    private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

    private RequestPath() {}

    /** Returns where the path starts, also in {@code http://host/path}, or {@link #NONE} for a target such as *. */
    static int start(String target) {
        if (target.startsWith("/")) {
            return 0;
        }
        int host = target.indexOf('/') + 2;
        if (!target.startsWith("://", host - 3)) {
            return NONE;
        }
        int slash = target.indexOf('/', host);
        int end = end(target);
        return slash < 0 || slash > end ? end : slash;
    }

    static int end(String target) {
        int query = target.indexOf('?');
        return query < 0 ? target.length() : query;
    }

    /** Returns the start of the next segment that is not empty, or {@link #NONE}. It skips {@code ;parameters}. */
    static int nextSegment(String target, int from, int end) {
        for (int at = from; at + 1 < end; at++) {
            if (target.charAt(at) == '/' && !endsSegment(target.charAt(at + 1))) {
                return at + 1;
            }
        }
        return NONE;
    }

    static int segmentEnd(String target, int from, int end) {
        int at = from;
        while (at < end && !endsSegment(target.charAt(at))) {
            at++;
        }
        return at;
    }

    private static boolean endsSegment(char c) {
        return c == '/' || c == ';';
    }

    /** Returns whether a server or framework might decode or normalise the path into one that lies elsewhere. */
    static boolean isAmbiguous(String target, int start, int end) {
        char previous = '/';
        for (int at = start; at < end; at++) {
            char c = target.charAt(at);
            if (c == '%' || c == ';' || c == '\\' || c == '#' || (c == '.' && previous == '.')) {
                return true;
            }
            previous = c;
        }
        return false;
    }

    /** Returns whether the path has an empty segment or may have a {@code .} segment, which servers drop. */
    static boolean isUntidy(String target, int start, int end) {
        for (int at = start + 1; at < end; at++) {
            if (target.charAt(at - 1) == '/' && (target.charAt(at) == '/' || target.charAt(at) == '.')) {
                return true;
            }
        }
        return false;
    }

    /** Returns the path as a server sees it that splits it first, decodes each segment, and resolves no dots. */
    static String asSplit(String path) {
        StringBuilder read = new StringBuilder();
        for (String segment : segments(path)) {
            read.append('/').append(decode(segment).replace("/", "%2F"));
        }
        return read.toString();
    }

    /** Returns the path as a server sees it that decodes it first, and resolves all that it can. */
    static String asResolved(String path) {
        Deque<String> kept = new ArrayDeque<>();
        for (String segment : segments(decode(path).replace('\\', '/'))) {
            if (segment.equals("..")) {
                kept.pollLast();
            } else if (!segment.equals(".")) {
                kept.add(segment);
            }
        }
        return kept.isEmpty() ? "" : "/" + String.join("/", kept);
    }

    private static Deque<String> segments(String path) {
        Deque<String> segments = new ArrayDeque<>();
        int fragment = path.indexOf('#');
        int end = fragment < 0 ? path.length() : fragment;
        for (int from, to = 0; (from = nextSegment(path, to, end)) != NONE; ) {
            to = segmentEnd(path, from, end);
            segments.add(path.substring(from, to));
        }
        return segments;
    }

    /** A {@code %} that begins no escape stays as it is, so that it cannot hide the escapes beside it. */
    private static String decode(String text) {
        return text.indexOf('%') < 0
                ? text
                : URLDecoder.decode(
                        STRAY_PERCENT.matcher(text.replace("+", "%2B")).replaceAll("%25"), StandardCharsets.UTF_8);
    }
}

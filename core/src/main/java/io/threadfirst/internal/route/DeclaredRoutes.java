package io.threadfirst.internal.route;

import io.threadfirst.Priority;
import io.threadfirst.internal.settings.Check;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * The routes that a user has given rules for. Instances are immutable.
 *
 * <p>Servers differ in how they read a path such as {@code /a/%2e%2e/b}, and the gate cannot know which handler it will
 * reach. So it is read both ways, falls under the tighter limit, and never has high priority.
 */
public final class DeclaredRoutes {
    public static final DeclaredRoutes NONE = new DeclaredRoutes(new Rule[0]);

    private record Rule(PathPattern pattern, RouteKey key, RouteKey keyIfAmbiguous) {}

    private final Rule[] rules;

    private DeclaredRoutes(Rule[] rules) {
        this.rules = rules;
    }

    public DeclaredRoutes with(Check check, PathPattern pattern, RouteKey key) {
        for (Rule rule : rules) {
            if (rule.pattern.coversTheSameAs(pattern)) {
                throw check.failure("route", Check.quote(pattern.text()), "is given twice");
            }
        }
        RouteKey keyIfAmbiguous = key.priority() != Priority.HIGH
                ? key
                : new RouteKey(
                        key.name() + " (ambiguous)", key.maxConcurrent(), key.maxQueueWaitNanos(), Priority.NORMAL);
        Rule[] more = Arrays.copyOf(rules, rules.length + 1);
        more[rules.length] = new Rule(pattern, key, keyIfAmbiguous);
        Arrays.sort(more, Comparator.comparing(Rule::pattern, PathPattern.MOST_SPECIFIC_FIRST));
        return new DeclaredRoutes(more);
    }

    /** Returns null if no rule covers the request. */
    public @Nullable RouteKey routeOf(String target) {
        int start = rules.length == 0 ? RequestPath.NONE : RequestPath.start(target);
        if (start == RequestPath.NONE) {
            return null;
        }
        int end = RequestPath.end(target);
        boolean ambiguous = RequestPath.isAmbiguous(target, start, end);
        Rule rule = ambiguous || RequestPath.isUntidy(target, start, end)
                ? tighterReading(target.substring(start, end))
                : first(target, start, end > start && target.charAt(end - 1) == '/' ? end - 1 : end);
        if (rule == null) {
            return null;
        }
        return ambiguous ? rule.keyIfAmbiguous : rule.key;
    }

    private @Nullable Rule tighterReading(String path) {
        Rule resolved = first(RequestPath.asResolved(path));
        Rule split = first(RequestPath.asSplit(path));
        return resolved == null || (split != null && split.key.maxConcurrent() < resolved.key.maxConcurrent())
                ? split
                : resolved;
    }

    private @Nullable Rule first(String path) {
        return first(path, 0, path.length());
    }

    private @Nullable Rule first(String path, int start, int end) {
        for (Rule rule : rules) {
            if (rule.pattern.matches(path, start, end)) {
                return rule;
            }
        }
        return null;
    }
}

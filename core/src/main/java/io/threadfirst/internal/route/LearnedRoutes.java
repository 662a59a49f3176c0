package io.threadfirst.internal.route;

import io.threadfirst.internal.route.RouteNode.Kind;
import io.threadfirst.internal.route.WordTally.Verdict;
import io.threadfirst.internal.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * Learns a pool's routes from its requests' paths. Every segment is {@code *} until there is evidence that it is a fixed
 * word, and a fixed word stays while it is used. A path of a known route takes no lock and allocates nothing.
 */
public final class LearnedRoutes {
    private final RecentPaths recent = new RecentPaths();
    private final RouteTree tree;

    /** The clock is only read, and only when there is no room for something new. */
    public LearnedRoutes(Clock clock) {
        this.tree = new RouteTree(clock, recent);
    }

    /**
     * Returns a request's route, and learns from it.
     *
     * @param target the undecoded path, with or without a query or a scheme and host
     */
    public RouteKey routeOf(String target) {
        int to = RequestPath.start(target);
        if (to == RequestPath.NONE) {
            return RouteKey.OTHER;
        }
        int end = RequestPath.end(target);
        boolean explained = true;
        RouteNode node = tree.root;
        for (int from; !node.isLast && (from = RequestPath.nextSegment(target, to, end)) != RequestPath.NONE; ) {
            to = RequestPath.segmentEnd(target, from, end);
            int hash = to - from > Words.LONGEST ? 0 : Words.hash(target, from, to);
            RouteNode child = node.child(target, from, to, hash);
            if ((child == null || child.kind == Kind.NUMBERED) && Words.isWord(target, from, to)) {
                explained = false;
                child = weigh(node, child, target, from, to, hash);
            }
            node = child != null ? child : anyChild(node);
            if (node == null) {
                return RouteKey.OTHER;
            }
            // Read first, so that the threads share the node's cache line.
            if (!node.used) {
                node.used = true;
            }
        }
        RouteKey route = node.route;
        if (route == null || !explained) {
            recent.add(target);
        }
        return route != null ? route : countEnd(node);
    }

    /** Counts a word that has no name, and returns its node if it deserves one. */
    private @Nullable RouteNode weigh(
            RouteNode parent, @Nullable RouteNode numbered, String target, int from, int to, int hash) {
        int count = parent.next.add(hash);
        Verdict verdict = count >= WordTally.ENOUGH && Words.isUsual(target, from, to)
                ? Verdict.FIXED
                : parent.next.judge(count, numbered != null);
        if (verdict == Verdict.FIXED) {
            RouteNode named = tree.grow(parent, Kind.WORD, target, from, to);
            return named != null ? named : numbered;
        }
        if (verdict == Verdict.STANDS_OUT) {
            return numbered != null ? numbered : tree.grow(parent, Kind.NUMBERED, target, from, to);
        }
        if (numbered != null) {
            tree.remove(parent, numbered);
        }
        return null;
    }

    private @Nullable RouteNode anyChild(RouteNode parent) {
        RouteNode any = parent.anyChild();
        return any != null ? any : tree.grow(parent, Kind.ANY, "", 0, 0);
    }

    private RouteKey countEnd(RouteNode node) {
        return node.pathsEnded >= WordTally.ENOUGH || ++node.pathsEnded >= WordTally.ENOUGH
                ? tree.open(node)
                : RouteKey.OTHER;
    }
}

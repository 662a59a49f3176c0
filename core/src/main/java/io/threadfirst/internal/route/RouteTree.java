package io.threadfirst.internal.route;

import io.threadfirst.internal.route.RouteNode.Kind;
import io.threadfirst.internal.time.Clock;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Changes the tree of learned routes, and keeps it within bounds. Only what has gone unused makes room. A scan makes
 * nothing but {@code *} segments, so those have room of their own, and never take that of a fixed word.
 */
final class RouteTree {
    // Each once for fixed words, and once for stars.
    private static final int MOST_ROUTES = 60;
    private static final int MOST_NODES = 200;

    private static final int MOST_NUMBERED_SIBLINGS = 16;
    private static final long SWEEP_INTERVAL = TimeUnit.SECONDS.toNanos(30);

    private record Size(long nodes, long routes) {}

    final RouteNode root = RouteNode.root();
    private final Clock clock;
    private final RecentPaths recent;

    // Read without the lock, so that a full tree turns requests away without it.
    private volatile Size words = new Size(1, 0);
    private volatile Size stars = new Size(0, 0);
    private volatile long lastSweep;

    RouteTree(Clock clock, RecentPaths recent) {
        this.clock = clock;
        this.recent = recent;
        this.lastSweep = clock.nanoTime() - SWEEP_INTERVAL;
    }

    /** Returns the child for a segment, in place of a numbered one, or null if there is no room for it. */
    @Nullable
    RouteNode grow(RouteNode parent, Kind kind, String text, int from, int to) {
        return hasRoomBelow(parent, kind) || isSweepDue() ? add(parent, kind, text.substring(from, to)) : null;
    }

    private synchronized @Nullable RouteNode add(RouteNode parent, Kind kind, String word) {
        int hash = Words.hash(word, 0, word.length());
        RouteNode present = parent.child(word, 0, word.length(), hash);
        if (present != null && (present.kind == kind || present.kind == Kind.WORD)) {
            return present;
        }
        if (!makeRoom(kind, () -> hasRoomBelow(parent, kind))) {
            return null;
        }
        parent.removeChildren(child -> child == present);
        RouteNode child = parent.addChild(kind, word);
        if (kind == Kind.WORD) {
            parent.next.named(hash);
        }
        recent.replayInto(root, child);
        recount();
        return child;
    }

    synchronized void remove(RouteNode parent, RouteNode unwanted) {
        parent.removeChildren(child -> child == unwanted);
        recount();
    }

    /** Makes a route of the paths that end at a node, if there is room. */
    RouteKey open(RouteNode node) {
        return hasRoomForRoute(node.kind) || isSweepDue() ? addRoute(node) : RouteKey.OTHER;
    }

    private synchronized RouteKey addRoute(RouteNode node) {
        if (node.route == null && makeRoom(node.kind, () -> hasRoomForRoute(node.kind))) {
            node.route = RouteKey.named(node.name());
            recount();
        }
        RouteKey route = node.route;
        return route != null ? route : RouteKey.OTHER;
    }

    private boolean hasRoomBelow(RouteNode parent, Kind kind) {
        return sizeOf(kind).nodes < MOST_NODES
                && (kind != Kind.NUMBERED || parent.countChildren(kind) < MOST_NUMBERED_SIBLINGS);
    }

    private boolean hasRoomForRoute(Kind kind) {
        return sizeOf(kind).routes < MOST_ROUTES;
    }

    private Size sizeOf(Kind kind) {
        return kind == Kind.WORD ? words : stars;
    }

    private boolean makeRoom(Kind kind, BooleanSupplier hasRoom) {
        if (!hasRoom.getAsBoolean() && isSweepDue()) {
            sweep(kind == Kind.WORD);
        }
        return hasRoom.getAsBoolean();
    }

    private boolean isSweepDue() {
        return clock.nanoTime() - lastSweep >= SWEEP_INTERVAL;
    }

    /** Drops what no path has passed since the last sweep. */
    private void sweep(boolean wordsToo) {
        lastSweep = clock.nanoTime();
        List<RouteNode> all = root.withDescendants().toList();
        for (RouteNode node : all) {
            node.removeChildren(child ->
                    !child.used && (wordsToo || child.withDescendants().noneMatch(below -> below.kind == Kind.WORD)));
        }
        all.forEach(node -> node.used = false);
        recount();
    }

    private void recount() {
        words = count(true);
        stars = count(false);
    }

    private Size count(boolean ofWords) {
        List<RouteNode> nodes = root.withDescendants()
                .filter(node -> (node.kind == Kind.WORD) == ofWords)
                .toList();
        return new Size(
                nodes.size(), nodes.stream().filter(node -> node.route != null).count());
    }
}

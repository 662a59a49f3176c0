package io.threadfirst.internal.route;

import org.jspecify.annotations.Nullable;

/**
 * The last requests that the tree could not fully explain. A new node starts from what they say about it, so that all
 * the segments of a path are learned together, rather than each after the one before.
 */
final class RecentPaths {
    private static final int KEPT = 256;
    private static final int LONGEST_TARGET = 1024;

    // Written without a lock: a race loses one of them.
    private final @Nullable String[] targets = new String[KEPT];
    private int added;

    void add(String target) {
        if (target.length() <= LONGEST_TARGET) {
            targets[added++ & (KEPT - 1)] = target;
        }
    }

    /** Counts what followed the new node in each path that leads to it, oldest first. */
    void replayInto(RouteNode root, RouteNode fresh) {
        int oldest = added;
        for (int i = 0; i < KEPT; i++) {
            String target = targets[(oldest + i) & (KEPT - 1)];
            if (target != null) {
                replay(target, root, fresh);
            }
        }
    }

    private static void replay(String target, RouteNode root, RouteNode fresh) {
        int end = RequestPath.end(target);
        int to = RequestPath.start(target);
        for (RouteNode node = root; node != null; ) {
            int from = node.isLast ? RequestPath.NONE : RequestPath.nextSegment(target, to, end);
            if (from == RequestPath.NONE) {
                fresh.pathsEnded += node == fresh ? 1 : 0;
                return;
            }
            to = RequestPath.segmentEnd(target, from, end);
            int hash = Words.hash(target, from, to);
            if (node == fresh) {
                if (Words.isWord(target, from, to)) {
                    fresh.next.add(hash);
                }
                return;
            }
            RouteNode child = node.child(target, from, to, hash);
            node = child != null ? child : node.anyChild();
        }
    }
}

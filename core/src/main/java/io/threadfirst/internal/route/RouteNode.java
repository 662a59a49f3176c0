package io.threadfirst.internal.route;

import java.util.Arrays;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One segment in the tree of learned routes. Anyone reads it without a lock; only the tree's keeper adds to it. */
final class RouteNode {
    enum Kind {
        /** A fixed word, shown as it is. */
        WORD,
        /** A word that stands out among values, shown as {@code *#1}. */
        NUMBERED,
        /** Whatever no sibling matches, shown as {@code *}. */
        ANY
    }

    private static final int MOST_SEGMENTS = 8;
    private static final int MOST_STARS_IN_A_ROW = 3;
    private static final int LONG_NAME = 80;

    final Kind kind;
    final WordTally next;
    /** Whether the rest of a path is ignored, which keeps names short and a scan's routes few. */
    final boolean isLast;

    private final String name;
    private final String word;
    private final int hash;
    private final int depth;

    private volatile RouteNode[] children = {};
    volatile @Nullable RouteKey route;

    // Written without a lock: a lost write only delays learning a route, or has it learned again.
    int pathsEnded;
    boolean used = true;

    private RouteNode(Kind kind, String name, String word, int depth) {
        this.kind = kind;
        this.name = name;
        this.word = word;
        this.hash = Words.hash(word, 0, word.length());
        this.depth = depth;
        this.next = new WordTally(Words.precedesAValue(word));
        this.isLast =
                depth == MOST_SEGMENTS || name.length() > LONG_NAME || name.endsWith("/*".repeat(MOST_STARS_IN_A_ROW));
    }

    static RouteNode root() {
        return new RouteNode(Kind.WORD, "", "", 0);
    }

    String name() {
        return name.isEmpty() ? "/" : name;
    }

    @Nullable
    RouteNode child(String text, int from, int to, int wordHash) {
        for (RouteNode child : children) {
            if (child.hash == wordHash && child.word.length() == to - from && text.startsWith(child.word, from)) {
                return child;
            }
        }
        return null;
    }

    /** The child of the kind {@code ANY} is the one with the empty word. */
    @Nullable
    RouteNode anyChild() {
        return child("", 0, 0, 0);
    }

    int countChildren(Kind ofKind) {
        int count = 0;
        for (RouteNode child : children) {
            count += child.kind == ofKind ? 1 : 0;
        }
        return count;
    }

    RouteNode addChild(Kind childKind, String childWord) {
        String childName = switch (childKind) {
            case WORD -> name + "/" + childWord;
            case NUMBERED -> freeNumberedName();
            case ANY -> name + "/*";
        };
        RouteNode child = new RouteNode(childKind, childName, childWord, depth + 1);
        children = Stream.concat(Arrays.stream(children), Stream.of(child)).toArray(RouteNode[]::new);
        return child;
    }

    private String freeNumberedName() {
        for (int number = 1; ; number++) {
            String numbered = name + "/*#" + number;
            if (Arrays.stream(children).noneMatch(child -> child.name.equals(numbered))) {
                return numbered;
            }
        }
    }

    void removeChildren(Predicate<RouteNode> unwanted) {
        children = Arrays.stream(children).filter(unwanted.negate()).toArray(RouteNode[]::new);
    }

    Stream<RouteNode> withDescendants() {
        return Stream.concat(Stream.of(this), Arrays.stream(children).flatMap(RouteNode::withDescendants));
    }
}

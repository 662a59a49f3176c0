package io.threadfirst.examples;

import java.util.logging.Level;
import java.util.logging.Logger;

/** How much is logged. The pool and the three servers all end up in java.util.logging here. */
final class Logs {
    private Logs() {}

    /** Call it before anything is logged, for the format is read once. */
    static void showWarnings() {
        System.setProperty("java.util.logging.SimpleFormatter.format", "%1$tT %4$s %5$s%6$s%n");
        Logger.getLogger("").setLevel(Level.WARNING);
    }

    static void showOnlyErrors() {
        Logger.getLogger("").setLevel(Level.SEVERE);
    }
}

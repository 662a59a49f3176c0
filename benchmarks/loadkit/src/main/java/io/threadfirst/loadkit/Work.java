package io.threadfirst.loadkit;

/** What the handlers of one server do before they answer, whichever server it is. */
public interface Work {
    /** Starts the paths that {@link #sleepIfAsked} blocks for. The rest is a number of milliseconds. */
    String SLEEP = "/sleep/";

    /** Does the work of one request. */
    void perform(String path);

    /** Returns at once, unless the path starts with {@link #SLEEP}. */
    static void sleepIfAsked(String path) {
        try {
            if (path.startsWith(SLEEP)) {
                Thread.sleep(Long.parseLong(path.substring(SLEEP.length())));
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }
}

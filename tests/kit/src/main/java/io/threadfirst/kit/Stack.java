package io.threadfirst.kit;

/** The servers under test. Netty's adapter has two HTTP forms, which treat bodies differently. */
public enum Stack {
    JETTY,
    UNDERTOW,
    NETTY,
    NETTY_STREAMING;

    /** Returns a different server. */
    public Stack another() {
        return switch (this) {
            case JETTY -> UNDERTOW;
            case UNDERTOW -> NETTY;
            case NETTY, NETTY_STREAMING -> JETTY;
        };
    }
}

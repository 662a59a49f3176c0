package io.threadfirst.loadkit;

/** The servers that have an adapter. */
public enum Flavour {
    JETTY,
    UNDERTOW,
    NETTY
}

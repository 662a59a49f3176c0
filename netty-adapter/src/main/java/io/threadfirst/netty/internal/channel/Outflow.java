package io.threadfirst.netty.internal.channel;

/** How a channel's unsent output is moving. A write's future tells nothing until all of it has gone. */
public interface Outflow {
    /** Returns how many bytes the peer has taken since the last call. */
    long poll();

    /** Gives up on the peer, which fails the writes. */
    void cut();
}

package io.threadfirst.netty.internal.http;

import io.netty.handler.codec.DecoderException;

/** Why a body ends early when we give it up. An aggregator lets go of a body only by passing it on, as a failure. */
final class AbandonedBody extends DecoderException {
    private static final long serialVersionUID = 1L;

    private final boolean clientStalled;

    AbandonedBody(boolean clientStalled) {
        super(clientStalled ? "the client stopped sending the body" : "the request was shed");
        this.clientStalled = clientStalled;
    }

    boolean clientStalled() {
        return clientStalled;
    }
}

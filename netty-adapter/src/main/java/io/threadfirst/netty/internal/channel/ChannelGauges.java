package io.threadfirst.netty.internal.channel;

import io.threadfirst.RequestGate;

/** Reports to the pool's statistics what waits inside channels. A negative number subtracts. */
public final class ChannelGauges {
    private final RequestGate gate;

    public ChannelGauges(RequestGate gate) {
        this.gate = gate;
    }

    public void addBacklog(int messages) {
        gate.addToGauge("channelBacklog", messages);
    }

    void addPaused(int channels) {
        gate.addToGauge("pausedChannels", channels);
    }
}

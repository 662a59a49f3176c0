package io.threadfirst.netty.internal.http;

import io.netty.channel.Channel;
import io.threadfirst.HeldBytes;
import io.threadfirst.netty.internal.channel.ChannelGauges;
import io.threadfirst.netty.internal.channel.ReadValve;
import io.threadfirst.netty.internal.connection.ServerMemory;

/** An upload's wait for room in the byte budget: its channel is paused, and what it holds meanwhile is counted. */
final class RoomWait {
    private final Channel channel;
    private final ServerMemory memory;
    private final HeldBytes window;
    private final long budget;
    private long parked;

    RoomWait(Channel channel, ChannelGauges gauges, ServerMemory memory, HeldBytes window, long budget) {
        this.channel = channel;
        this.memory = memory;
        this.window = window;
        this.budget = budget;
        ReadValve.pause(channel, gauges);
    }

    /** Counts what an HTTP/2 client may send in spite of the pause. */
    void expect(long bytes) {
        window.add(bytes);
    }

    /** Notes all that the upload holds by now, and returns whether it may go on waiting. */
    boolean holds(long bytes) {
        long more = bytes - parked;
        parked = bytes;
        return memory.park(more, budget) || more <= 0;
    }

    void end() {
        memory.unpark(parked);
        window.close();
        ReadValve.resume(channel);
    }
}

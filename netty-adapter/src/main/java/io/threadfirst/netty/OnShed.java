package io.threadfirst.netty;

/** What follows when the pool sheds an offloaded message. */
public enum OnShed {
    /**
     * The connection is closed once earlier replies are sent, and its later messages are shed too, so that no handler
     * sees a stream with a gap in it. A datagram channel stays open and loses only that message.
     */
    CLOSE,
    /** A {@link ShedMessage} is fired as a user event in the message's turn, and the channel carries on. */
    FIRE_EVENT,
    /**
     * Messages are forced into the pool and wait for as long as it takes; the channel pauses when it or the byte
     * budget is full. One is shed, as for {@link #CLOSE}, only if the server or the pool is stopping, or past an
     * HTTP/2 connection's limit.
     */
    NEVER
}

package io.threadfirst;

import java.util.function.Consumer;

/**
 * One request's share of the pool's {@linkplain PoolBuilder#maxBufferedBytes byte budget}. It is for those who write an
 * adapter, and comes from {@link RequestGate#holdBytes}. Any thread may call it.
 *
 * <p>Reserve the most that a request can pin when its head arrives, so that a running upload never waits for room. Shares
 * of over 64 KiB may fill three quarters of the budget, which leaves the rest to small ones. A share that is larger than
 * the budget fits while little else is held, so one that grows as a client sends needs a bound of its own.
 */
public interface HeldBytes extends AutoCloseable {
    /** Reserves bytes if they fit. If not, shed the request as {@link ShedReason#MEMORY}. */
    boolean tryAdd(long bytes);

    /**
     * Reserves bytes now or once they fit, for an adapter that can stop reading meanwhile. The newest wait goes first,
     * unless the pool is {@code strictFifo}. A share has one wait at a time, which {@link #close} ends without an outcome.
     *
     * @param outcome gets true when the bytes are reserved, or false after {@code maxQueueWait} or if too much waits
     *     already; it is called on any thread, perhaps before this returns, and must not block
     */
    void addWhenRoom(long bytes, Consumer<Boolean> outcome);

    /** Counts bytes that are held already, even past the budget. A negative number gives bytes back. */
    void add(long bytes);

    /** Gives everything back. Later calls reserve nothing. */
    @Override
    void close();
}

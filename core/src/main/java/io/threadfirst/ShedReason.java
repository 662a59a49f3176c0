package io.threadfirst;

/** Why a request was shed. A shed request never reached its handler, so it is safe to retry. */
public enum ShedReason {
    /** It could not start and the queue was full, or it gave up its place there to one with more right to it. */
    QUEUE_FULL,
    /** It waited for the whole of {@code maxQueueWait}, or of its own timeout. */
    EXPIRED,
    /** It was surplus in a lasting overload, or the work of requests already admitted was backed up. */
    OVERLOAD,
    /** Its connection already had as much work pending as a {@link GateConnection} allows. */
    CONNECTION_LIMIT,
    /** The pool or the server was stopping. */
    SHUTDOWN,
    /** The pool had no thread and could not start one. */
    NO_THREAD,
    /** It was removed through the {@link TaskQueue}, or a task decorator or hook kept it from running. */
    DROPPED,
    /** It did not fit in {@link PoolBuilder#maxBufferedBytes}. */
    MEMORY
}

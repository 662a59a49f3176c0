package io.threadfirst.internal.worker;

import io.threadfirst.ShedReason;
import io.threadfirst.internal.observe.Monitor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Why a task was not accepted. */
public record Refusal(ShedReason reason, @Nullable Throwable cause) {
    public static final Refusal FULL = new Refusal(ShedReason.QUEUE_FULL, null);
    public static final Refusal CLOSED = new Refusal(ShedReason.SHUTDOWN, null);

    public static @Nullable Refusal of(Ledger.Verdict verdict) {
        return verdict == Ledger.Verdict.FULL ? FULL : verdict == Ledger.Verdict.CLOSED ? CLOSED : null;
    }

    public RejectedExecutionException toException(Monitor monitor) {
        String why = switch (reason) {
            case SHUTDOWN -> "the pool is shut down";
            case NO_THREAD -> "no thread could be started";
            default -> "every thread is busy and the queue is full";
        };
        return new RejectedExecutionException(
                monitor.poolName() + ": task rejected because " + why + " (" + monitor.figures() + ")", cause);
    }
}

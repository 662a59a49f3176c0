package io.threadfirst.internal.time;

/** Where an {@link Alarm} reports. Neither method throws. */
public interface FailureLog {
    void error(String message, Throwable cause);

    /** Reports that a thread could not be started. */
    void threadFailure(Throwable cause);
}

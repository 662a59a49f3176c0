package io.threadfirst.examples;

/** A failure that the user can act on. It is shown as one line, without a stack trace. */
final class CommandFailure extends Exception {
    private static final long serialVersionUID = 1;

    CommandFailure(String message) {
        super(message);
    }

    CommandFailure(String message, Throwable cause) {
        super(message, cause);
    }
}

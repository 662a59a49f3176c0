package io.threadfirst.examples;

/** An HTTP response, in terms that belong to no server. */
record Reply(int status, String contentType, String body) {
    static Reply text(int status, String line) {
        return new Reply(status, "text/plain; charset=utf-8", line + "\n");
    }
}

/** A socket's work on the pool: each message's round trip, the limit on them, and the graceful stop. */
@NullMarked
package io.threadfirst.netty.internal.connection;

import org.jspecify.annotations.NullMarked;

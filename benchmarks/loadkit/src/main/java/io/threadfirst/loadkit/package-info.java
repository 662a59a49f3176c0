/** A loopback HTTP load generator, servers to aim it at, and charts of what happened. */
@NullMarked
package io.threadfirst.loadkit;

import org.jspecify.annotations.NullMarked;

/** Runs a blocking handler for messages of any protocol. */
@NullMarked
package io.threadfirst.netty.internal.offload;

import org.jspecify.annotations.NullMarked;

/** Chooses between HTTP/1 and HTTP/2 for a channel, and puts its handlers together. */
@NullMarked
package io.threadfirst.netty.internal.pipeline;

import org.jspecify.annotations.NullMarked;

/** Runs blocking Netty handlers on a ThreadFirst pool. Start at {@link io.threadfirst.netty.ThreadFirstNetty}. */
@NullMarked
package io.threadfirst.netty;

import org.jspecify.annotations.NullMarked;

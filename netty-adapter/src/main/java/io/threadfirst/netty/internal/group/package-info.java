/** An {@code EventExecutorGroup} whose executors borrow the pool's threads. */
@NullMarked
package io.threadfirst.netty.internal.group;

import org.jspecify.annotations.NullMarked;

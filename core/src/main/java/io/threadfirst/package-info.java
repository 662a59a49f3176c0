/**
 * A thread pool that grows before it queues. Start at {@link io.threadfirst.ThreadFirstExecutor#builder}.
 */
@NullMarked
package io.threadfirst;

import org.jspecify.annotations.NullMarked;

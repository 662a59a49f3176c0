/** Where plain tasks wait, and where callers wait for the queue. */
@NullMarked
package io.threadfirst.internal.queue;

import org.jspecify.annotations.NullMarked;

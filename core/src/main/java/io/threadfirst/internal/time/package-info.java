/** A pool's clock and its alarms. */
@NullMarked
package io.threadfirst.internal.time;

import org.jspecify.annotations.NullMarked;

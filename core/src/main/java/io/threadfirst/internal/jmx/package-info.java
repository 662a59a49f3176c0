/** The MXBean. */
@NullMarked
package io.threadfirst.internal.jmx;

import org.jspecify.annotations.NullMarked;

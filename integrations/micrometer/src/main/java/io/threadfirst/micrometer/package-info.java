/** Publishes a pool's statistics as Micrometer meters. */
@NullMarked
package io.threadfirst.micrometer;

import org.jspecify.annotations.NullMarked;

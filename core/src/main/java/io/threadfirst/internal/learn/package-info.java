/**
 * What the scheduler learns from its traffic. It is arithmetic over counts and times, and knows nothing of requests or
 * threads. Times are in seconds. The scheduler's lock guards all of it.
 */
@NullMarked
package io.threadfirst.internal.learn;

import org.jspecify.annotations.NullMarked;

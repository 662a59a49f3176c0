/** The scheduler, which owns the waiting requests and gives the workers those that may run. */
@NullMarked
package io.threadfirst.internal.admission;

import org.jspecify.annotations.NullMarked;

/** Statistics, events and log lines. No decision about a task depends on them. */
@NullMarked
package io.threadfirst.internal.observe;

import org.jspecify.annotations.NullMarked;

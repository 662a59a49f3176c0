/** The ledger and the threads: starting, waking, parking and ending them. */
@NullMarked
package io.threadfirst.internal.worker;

import org.jspecify.annotations.NullMarked;

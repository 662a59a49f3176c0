/** Puts the other parts together as one pool. */
@NullMarked
package io.threadfirst.internal.engine;

import org.jspecify.annotations.NullMarked;

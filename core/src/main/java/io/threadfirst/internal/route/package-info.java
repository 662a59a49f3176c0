/** Tells which route a request belongs to. */
@NullMarked
package io.threadfirst.internal.route;

import org.jspecify.annotations.NullMarked;

/** Runs Undertow's handlers on a ThreadFirst pool. Start at {@link io.threadfirst.undertow.ThreadFirstUndertow}. */
@NullMarked
package io.threadfirst.undertow;

import org.jspecify.annotations.NullMarked;

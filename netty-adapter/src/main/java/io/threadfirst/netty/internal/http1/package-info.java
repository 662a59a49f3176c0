/** Keeps an HTTP/1.x connection's requests and responses in order. */
@NullMarked
package io.threadfirst.netty.internal.http1;

import org.jspecify.annotations.NullMarked;

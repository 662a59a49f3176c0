/** HTTP/2's streams, limits and windows. No other package names a class of {@code netty-codec-http2}. */
@NullMarked
package io.threadfirst.netty.internal.http2;

import org.jspecify.annotations.NullMarked;

/** Turns requests into calls on the pool, alike for HTTP/1 and HTTP/2. */
@NullMarked
package io.threadfirst.netty.internal.http;

import org.jspecify.annotations.NullMarked;

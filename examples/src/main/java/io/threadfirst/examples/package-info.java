/**
 * Runnable servers. {@link io.threadfirst.examples.JettyExample}, {@link io.threadfirst.examples.UndertowExample} and
 * {@link io.threadfirst.examples.NettyExample} are the classes to copy.
 */
@NullMarked
package io.threadfirst.examples;

import org.jspecify.annotations.NullMarked;

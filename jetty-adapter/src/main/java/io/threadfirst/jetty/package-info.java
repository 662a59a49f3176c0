/** The adapter for Jetty 12. Start at {@link io.threadfirst.jetty.ThreadFirstJetty}. */
@NullMarked
package io.threadfirst.jetty;

import org.jspecify.annotations.NullMarked;

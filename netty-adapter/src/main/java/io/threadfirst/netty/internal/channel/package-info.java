/** What any one channel needs: its waiting messages, pausing its reads, and closing it. */
@NullMarked
package io.threadfirst.netty.internal.channel;

import org.jspecify.annotations.NullMarked;

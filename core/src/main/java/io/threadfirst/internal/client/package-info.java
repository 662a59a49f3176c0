/** What clients make a server hold besides its threads and queue, and the limits on that. */
@NullMarked
package io.threadfirst.internal.client;

import org.jspecify.annotations.NullMarked;

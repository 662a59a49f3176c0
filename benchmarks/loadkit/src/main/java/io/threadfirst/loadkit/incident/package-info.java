/** Incidents to play against a server, and how it is judged. */
@NullMarked
package io.threadfirst.loadkit.incident;

import org.jspecify.annotations.NullMarked;

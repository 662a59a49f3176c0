/** Stand-ins for the parts of the JDK's executor that would break the invariants. */
@NullMarked
package io.threadfirst.internal.jdk;

import org.jspecify.annotations.NullMarked;

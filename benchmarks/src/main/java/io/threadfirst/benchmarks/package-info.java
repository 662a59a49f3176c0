/** Measures ThreadFirst beside its peers. {@link io.threadfirst.benchmarks.Benchmarks} is the command. */
@NullMarked
package io.threadfirst.benchmarks;

import org.jspecify.annotations.NullMarked;

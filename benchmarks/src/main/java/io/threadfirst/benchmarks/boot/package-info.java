/** Runs on Spring Boot's class path, so it can use no other class of the benchmarks. */
@NullMarked
package io.threadfirst.benchmarks.boot;

import org.jspecify.annotations.NullMarked;

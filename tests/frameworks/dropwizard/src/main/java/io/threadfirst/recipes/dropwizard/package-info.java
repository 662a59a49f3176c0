/** A Dropwizard application on a ThreadFirst pool. */
@NullMarked
package io.threadfirst.recipes.dropwizard;

import org.jspecify.annotations.NullMarked;

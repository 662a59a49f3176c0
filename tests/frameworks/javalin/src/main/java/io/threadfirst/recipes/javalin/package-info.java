/** A Javalin application on a ThreadFirst pool. */
@NullMarked
package io.threadfirst.recipes.javalin;

import org.jspecify.annotations.NullMarked;

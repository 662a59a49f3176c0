@NullMarked
package io.threadfirst.recipes.spring;

import org.jspecify.annotations.NullMarked;

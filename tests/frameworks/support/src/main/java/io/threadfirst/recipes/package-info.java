/** The checks that the recipes' tests share. */
package io.threadfirst.recipes;

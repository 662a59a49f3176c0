/** The settings that can change while a pool runs, and the checks on what users give. */
@NullMarked
package io.threadfirst.internal.settings;

import org.jspecify.annotations.NullMarked;

/** Protects a Spring Boot application. It needs no code; {@link io.threadfirst.spring.ThreadFirstCustomizer} is optional. */
@NullMarked
package io.threadfirst.spring;

import org.jspecify.annotations.NullMarked;

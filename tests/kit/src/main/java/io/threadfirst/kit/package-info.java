/**
 * What the tests of the adapters, the examples and the shared suite have in common. Start with {@link
 * io.threadfirst.kit.Fixture}.
 */
package io.threadfirst.kit;

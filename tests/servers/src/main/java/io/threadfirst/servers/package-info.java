/** The three real servers, as the shared suite and the framework tests run them. */
package io.threadfirst.servers;

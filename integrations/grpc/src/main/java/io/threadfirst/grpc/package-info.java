/** Runs the calls of a grpc-java server on a ThreadFirst pool. Start at {@link io.threadfirst.grpc.ThreadFirstGrpc}. */
@NullMarked
package io.threadfirst.grpc;

import org.jspecify.annotations.NullMarked;

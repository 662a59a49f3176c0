package io.threadfirst.undertow;

import static io.threadfirst.undertow.NonPublicMembers.field;
import static io.threadfirst.undertow.NonPublicMembers.get;

import io.threadfirst.ThreadFirstExecutor;
import io.undertow.Undertow;
import io.undertow.connector.ByteBufferPool;
import io.undertow.server.DefaultByteBufferPool;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;
import org.xnio.OptionMap;
import org.xnio.Options;

/**
 * What the user has told an {@link Undertow.Builder}. Given a worker and a buffer pool, Undertow silently ignores its own
 * settings for them, and the builder has no getters; so they are read from its fields and applied to ours.
 */
record BuilderSettings(
        OptionMap workerOptions,
        OptionMap serverOptions,
        boolean directBuffers,
        int bufferSize,
        @Nullable ByteBufferPool bufferPool) {

    private static final int IO_THREAD_BUFFERS = 256;
    private static final Field IO_THREADS = field(Undertow.Builder.class, "ioThreads");
    private static final Field WORKER_OPTIONS = field(Undertow.Builder.class, "workerOptions");
    private static final Field SERVER_OPTIONS = field(Undertow.Builder.class, "serverOptions");
    private static final Field DIRECT_BUFFERS = field(Undertow.Builder.class, "directBuffers");
    private static final Field BUFFER_SIZE = field(Undertow.Builder.class, "bufferSize");
    private static final Field BUFFER_POOL = field(Undertow.Builder.class, "byteBufferPool");

    static BuilderSettings of(Undertow.Builder builder) {
        return new BuilderSettings(
                OptionMap.builder()
                        .set(Options.WORKER_IO_THREADS, get(IO_THREADS, builder, Integer.class))
                        .addAll(options(WORKER_OPTIONS, builder))
                        .getMap(),
                options(SERVER_OPTIONS, builder),
                get(DIRECT_BUFFERS, builder, Boolean.class),
                get(BUFFER_SIZE, builder, Integer.class),
                (ByteBufferPool) get(BUFFER_POOL, builder));
    }

    /** Returns the user's buffer pool, or else one that keeps a spare buffer for each thread's input and output. */
    ByteBufferPool bufferPoolFor(ThreadFirstExecutor pool) {
        if (bufferPool != null) {
            return bufferPool;
        }
        int spares = (int) Math.min(Integer.MAX_VALUE, IO_THREAD_BUFFERS + 2L * pool.getMaximumPoolSize());
        return new DefaultByteBufferPool(directBuffers, bufferSize, spares, /* threadLocalCacheSize= */ 0);
    }

    private static OptionMap options(Field field, Undertow.Builder builder) {
        return get(field, builder, OptionMap.Builder.class).getMap();
    }
}

package io.threadfirst.undertow;

import static io.threadfirst.undertow.NonPublicMembers.field;
import static io.threadfirst.undertow.NonPublicMembers.get;

import io.threadfirst.ThreadFirstExecutor;
import io.undertow.Undertow;
import io.undertow.protocols.ssl.UndertowXnioSsl;
import io.undertow.server.DefaultByteBufferPool;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Map;
import org.xnio.Xnio;

/** Releases what Undertow and XNIO keep for each thread. They leave it to finalizers, since their threads never end. */
final class ThreadLeftovers {
    private static final Method HANDLE_THREAD_EXIT = NonPublicMembers.method(Xnio.class, "handleThreadExit");
    private static final Object TLS_POOL = get(field(UndertowXnioSsl.class, "DEFAULT_BUFFER_POOL"), null, Object.class);
    private static final Object TLS_CACHE =
            get(field(DefaultByteBufferPool.class, "threadLocalCache"), TLS_POOL, Object.class);
    private static final Map<?, ?> BY_THREAD = get(field(TLS_CACHE.getClass(), "localsByThread"), TLS_CACHE, Map.class);
    /** Undertow adds to that map under this lock, and in 2.3.13 the map has none of its own. */
    private static final Object BY_THREAD_LOCK =
            get(field(DefaultByteBufferPool.class, "threadLocalDataList"), TLS_POOL, Object.class);

    private static final Field BUFFERS =
            field(NonPublicMembers.type(DefaultByteBufferPool.class.getName() + "$ThreadLocalData"), "buffers");

    // Constants, so that adding them to a pool again does nothing.
    private static final Runnable CLOSE_SELECTOR = ThreadLeftovers::closeSelector;
    private static final Runnable DROP_TLS_BUFFERS = ThreadLeftovers::dropTlsBuffers;

    private ThreadLeftovers() {}

    static void releaseOnExit(ThreadFirstExecutor pool) {
        pool.addThreadExitHook(CLOSE_SELECTOR);
        pool.addThreadExitHook(DROP_TLS_BUFFERS);
    }

    /** A thread that has blocked on a socket has a selector of its own, with its file descriptors. */
    private static void closeSelector() {
        NonPublicMembers.call(HANDLE_THREAD_EXIT, Xnio.getInstance(Undertow.class.getClassLoader()));
    }

    /** TLS takes its direct buffers from one static pool, which no builder setting replaces and which caches by thread. */
    private static void dropTlsBuffers() {
        Object own;
        synchronized (BY_THREAD_LOCK) {
            own = BY_THREAD.remove(Thread.currentThread());
        }
        if (own != null) {
            get(BUFFERS, own, Collection.class).clear();
        }
    }
}

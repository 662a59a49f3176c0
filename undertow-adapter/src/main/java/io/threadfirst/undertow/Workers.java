package io.threadfirst.undertow;

import io.threadfirst.ThreadFirstExecutor;
import io.undertow.Undertow;
import io.undertow.UndertowOptions;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.xnio.OptionMap;
import org.xnio.Options;
import org.xnio.Xnio;
import org.xnio.XnioWorker;

/** Makes XNIO workers whose task pool is ours. */
final class Workers {
    private static final AtomicInteger SEQUENCE = new AtomicInteger();
    private static final int CHORE_THREADS = 16;

    private Workers() {}

    /** Gives a builder a new worker and a buffer pool, both made to its settings. */
    static XnioWorker install(ThreadFirstExecutor pool, Undertow.Builder builder) {
        BuilderSettings settings = BuilderSettings.of(builder);
        if (!settings.serverOptions().contains(UndertowOptions.BUFFER_PIPELINED_DATA)) {
            // Buffering would hold a finished response back for as long as the next request waits and runs.
            builder.setServerOption(UndertowOptions.BUFFER_PIPELINED_DATA, false);
        }
        XnioWorker worker = start(pool, settings.workerOptions());
        builder.setByteBufferPool(settings.bufferPoolFor(pool)).setWorker(worker);
        return worker;
    }

    static XnioWorker start(ThreadFirstExecutor pool, OptionMap options) {
        // Undertow's default; XNIO's own is one.
        int ioThreads = options.get(
                Options.WORKER_IO_THREADS, Math.max(2, Runtime.getRuntime().availableProcessors()));
        if (ioThreads < 1) {
            throw new IllegalArgumentException(pool.getName() + ": ioThreads (" + ioThreads + ") must be at least 1");
        }
        // Numbered, because the name is also the MXBean's, and servers can share a pool.
        String name = options.get(Options.WORKER_NAME, "XNIO-" + pool.getName() + "-" + SEQUENCE.incrementAndGet());
        ThreadFirstExecutor chores = ThreadFirstExecutor.builder(name + " task")
                .minThreads(0)
                .maxThreads(Math.max(CHORE_THREADS, ioThreads))
                .keepAlive(Duration.ofSeconds(15))
                .daemon(options.get(Options.THREAD_DAEMON, false))
                .build();
        ThreadLeftovers.releaseOnExit(pool);
        return Xnio.getInstance(Undertow.class.getClassLoader())
                .createWorkerBuilder()
                .populateFromOptions(options)
                .setWorkerName(name)
                .setWorkerIoThreads(ioThreads)
                .setExternalExecutorService(new WorkerTasks(pool, chores))
                .setTerminationTask(chores::shutdown)
                .build();
    }
}

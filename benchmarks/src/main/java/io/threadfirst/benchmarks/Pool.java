package io.threadfirst.benchmarks;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.threadfirst.PoolBuilder;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.loadkit.VirtualThreads;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import org.apache.dubbo.common.threadpool.support.eager.EagerThreadPoolExecutor;
import org.apache.tomcat.util.threads.TaskQueue;
import org.apache.tomcat.util.threads.TaskThreadFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jboss.threads.EnhancedQueueExecutor;

/** Each contender's executor, built as its own project builds it, with the same limits and no bound on the queue. */
record Pool(Executor executor, AutoCloseable stop) {
    static final int MAX_THREADS = 200;
    private static final int MIN_THREADS = 10;
    private static final int KEEP_ALIVE_SECONDS = 60;

    static Pool of(String contender) throws Exception {
        return switch (contender) {
            case "ours" -> of(ours().build());
            case "tomcat" -> tomcat();
            case "dubbo" -> dubbo();
            case "jetty" -> jetty();
            case "jboss" -> jboss();
            case "jdk" -> of(Executors.newFixedThreadPool(MAX_THREADS));
            case "forkjoin" -> of(new ForkJoinPool());
            case "virtual" -> of(VirtualThreads.perTask());
            default -> throw new IllegalArgumentException(contender);
        };
    }

    private static Pool of(ExecutorService service) {
        return new Pool(service, () -> stop(service));
    }

    static void stop(ExecutorService service) throws InterruptedException {
        service.shutdown();
        if (!service.awaitTermination(60, SECONDS)) {
            throw new IllegalStateException(service + " did not terminate");
        }
    }

    static PoolBuilder ours() {
        return ThreadFirstExecutor.builder("bench")
                .minThreads(MIN_THREADS)
                .maxThreads(MAX_THREADS)
                .keepAlive(Duration.ofSeconds(KEEP_ALIVE_SECONDS))
                .queueCapacity(Integer.MAX_VALUE);
    }

    private static Pool tomcat() {
        TaskQueue queue = new TaskQueue();
        var pool = new org.apache.tomcat.util.threads.ThreadPoolExecutor(
                MIN_THREADS,
                MAX_THREADS,
                KEEP_ALIVE_SECONDS,
                SECONDS,
                queue,
                new TaskThreadFactory("tomcat-", true, Thread.NORM_PRIORITY));
        queue.setParent(pool);
        return of(pool);
    }

    private static Pool dubbo() {
        var queue = new org.apache.dubbo.common.threadpool.support.eager.TaskQueue<Runnable>(Integer.MAX_VALUE);
        var pool = new EagerThreadPoolExecutor(
                MIN_THREADS,
                MAX_THREADS,
                KEEP_ALIVE_SECONDS,
                SECONDS,
                queue,
                Executors.defaultThreadFactory(),
                new ThreadPoolExecutor.AbortPolicy());
        queue.setExecutor(pool);
        return of(pool);
    }

    private static Pool jetty() throws Exception {
        QueuedThreadPool pool = new QueuedThreadPool(MAX_THREADS, MIN_THREADS, KEEP_ALIVE_SECONDS * 1000);
        pool.start();
        return new Pool(pool, pool::stop);
    }

    private static Pool jboss() {
        return of(new EnhancedQueueExecutor.Builder()
                .setCorePoolSize(MIN_THREADS)
                .setMaximumPoolSize(MAX_THREADS)
                .setKeepAliveTime(Duration.ofSeconds(KEEP_ALIVE_SECONDS))
                .setRegisterMBean(false)
                .build());
    }
}

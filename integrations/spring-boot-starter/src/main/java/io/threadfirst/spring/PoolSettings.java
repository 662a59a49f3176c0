package io.threadfirst.spring;

import static io.threadfirst.spring.Property.ours;

import io.threadfirst.PoolBuilder;
import io.threadfirst.ThreadFirstExecutor;
import java.time.Duration;
import java.util.function.Consumer;
import javax.management.InstanceAlreadyExistsException;
import org.springframework.core.env.Environment;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/** Builds the pool from our properties, and from Boot's own where ours are not set. */
final class PoolSettings {
    private static final int VIRTUAL_THREADS_JDK = 21;
    /** Boot puts no limit on Undertow's virtual threads. On Jetty's it puts the usual one. */
    private static final int UNDERTOWS_VIRTUAL_THREADS = 10_000;

    private static final int DEFAULT_MAX_THREADS = 200;
    private static final Duration FOR_EVER = Duration.ofNanos(Long.MAX_VALUE);

    private final ThreadFirstProperties properties;
    private final Environment environment;

    PoolSettings(ThreadFirstProperties properties, Environment environment) {
        this.properties = properties;
        this.environment = environment;
    }

    /** Throws if one of our values is bad, whether or not a pool is ever built. */
    void check() {
        ours("name", properties.name()).giveTo(ThreadFirstExecutor::builder);
        builder(name(), ServerKind.OTHER);
    }

    private String name() {
        return ours("name", properties.name()).orElse("web").strip();
    }

    WebPool build(ServerKind server, Consumer<PoolBuilder> customizers) {
        for (int attempt = 1; ; attempt++) {
            PoolBuilder builder = builder(attempt == 1 ? name() : name() + "-" + attempt, server);
            customizers.accept(builder);
            try {
                return new WebPool(builder);
            } catch (IllegalArgumentException bad) {
                // Another context in this JVM, such as a cached test's, may have the MXBean's name.
                if (!(bad.getCause() instanceof InstanceAlreadyExistsException)) {
                    throw bad;
                }
            }
        }
    }

    private PoolBuilder builder(String name, ServerKind server) {
        PoolBuilder builder = ThreadFirstExecutor.builder(name)
                .logger(ApplicationLog.INSTANCE)
                .adaptive(properties.adaptive())
                .strictFifo(properties.strictFifo())
                .jmx(ours("jmx", properties.jmx())
                        .or(flag("spring.jmx.enabled"))
                        .orElse(false));
        boolean virtual = usesVirtualThreads();
        if (virtual) {
            builder.threadFactory(new VirtualThreadTaskExecutor(name + "-").getVirtualThreadFactory());
        }
        threadLimits(builder, server, virtual);
        ours("queue-capacity", properties.queueCapacity())
                .or(jettys(server, "max-queue-capacity", Integer.class))
                .giveTo(builder::queueCapacity);
        ours("keep-alive", properties.keepAlive())
                .or(jettys(server, "idle-timeout", Duration.class).map(idle -> idle.toMillis() > 0 ? idle : FOR_EVER))
                .giveTo(builder::keepAlive);
        ours("max-queue-wait", properties.maxQueueWait()).giveTo(builder::maxQueueWait);
        ours("max-buffered-bytes", properties.maxBufferedBytes())
                .giveTo(size -> builder.maxBufferedBytes(size.toBytes()));
        return builder;
    }

    private void threadLimits(PoolBuilder builder, ServerKind server, boolean virtual) {
        Property<Integer> min = ours("min-threads", properties.minThreads());
        Property<Integer> max = ours("max-threads", properties.maxThreads()).or(serversMax(server, virtual));
        max.giveTo(builder::maxThreads);
        int threads = max.orElse(unsetMaximum(min.orElse(0)));
        builder.maxThreads(threads);
        if (min.orElse(0) > threads) {
            throw min.invalid("it exceeds " + max.name() + " (" + threads + ")");
        }
        // A minimum that is not ours gives way.
        min.or(positive(jettys(server, "min", Integer.class)).map(given -> Math.min(given, threads)))
                .giveTo(builder::minThreads);
    }

    /** Returns the thread limit if nobody has set one. It makes room for a high minimum. */
    static int unsetMaximum(int minThreads) {
        return Math.max(DEFAULT_MAX_THREADS, minThreads);
    }

    private Property<Integer> serversMax(ServerKind server, boolean virtual) {
        if (server != ServerKind.UNDERTOW) {
            return positive(jettys(server, "max", Integer.class));
        }
        return virtual
                ? new Property<>("the limit on virtual threads", UNDERTOWS_VIRTUAL_THREADS)
                : Property.read(environment, "server.undertow.threads.worker", Integer.class);
    }

    private <T> Property<T> jettys(ServerKind server, String key, Class<T> type) {
        String name = "server.jetty.threads." + key;
        return server == ServerKind.JETTY ? Property.read(environment, name, type) : new Property<>(name, null);
    }

    /** To Boot, a count of zero or less means its default. */
    private static Property<Integer> positive(Property<Integer> count) {
        return count.map(given -> given > 0 ? given : null);
    }

    private boolean usesVirtualThreads() {
        boolean supported = Runtime.version().feature() >= VIRTUAL_THREADS_JDK;
        Property<Boolean> virtual = ours("virtual-threads", properties.virtualThreads());
        if (virtual.orElse(false) && !supported) {
            throw virtual.invalid("it needs Java " + VIRTUAL_THREADS_JDK + ", and this is " + Runtime.version());
        }
        return supported && virtual.or(flag("spring.threads.virtual.enabled")).orElse(false);
    }

    private Property<Boolean> flag(String name) {
        return Property.read(environment, name, Boolean.class);
    }
}

package io.threadfirst.spring;

import io.threadfirst.GateOptions;
import io.threadfirst.ShedHandler;
import io.threadfirst.ThreadFirstExecutor;
import jakarta.servlet.ServletContext;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.web.context.WebApplicationContext;

/** One application's pool and gate, from the making of its server to the closing of its context. */
final class Protection implements SmartLifecycle, DisposableBean {
    /** Just below Boot's phase for the server, so this starts before it and stops after it. */
    private static final int PHASE = SmartLifecycle.DEFAULT_PHASE - 2049;
    /** Boot's graceful shutdown is over by then. Twice this is what Jetty's own pool would wait. */
    private static final Duration LAST_WAIT = Duration.ofMillis(2_500);

    /** Ends what Boot does not stop of a server. */
    interface ServerEnd {
        void close(Duration timeout) throws InterruptedException;
    }

    private final ThreadFirstProperties properties;
    private final ConfigurableApplicationContext context;
    private final PoolSettings settings;

    private @Nullable WebPool pool;
    private @Nullable String server;
    private @Nullable ServerEnd serverEnd;
    private boolean leftToTheApplication;
    private boolean announced;
    private volatile @Nullable Sheds sheds;
    private volatile boolean running;

    Protection(ThreadFirstProperties properties, ConfigurableApplicationContext context) {
        this.properties = properties;
        this.context = context;
        this.settings = new PoolSettings(properties, context.getEnvironment());
        UnknownProperties.refuse(context.getEnvironment());
        settings.check();
        GateSettings.of(properties, "");
    }

    private Stream<ThreadFirstCustomizer> customizers() {
        return context.getBeanProvider(ThreadFirstCustomizer.class).orderedStream();
    }

    /** Returns the pool, which is built on the first call. */
    synchronized ThreadFirstExecutor pool(ServerKind kind) {
        if (pool == null) {
            pool = settings.build(kind, builder -> {
                builder.contextClassLoader(Objects.requireNonNull(context.getClassLoader()));
                // The agent begins Jetty's span before the gate. A decorator costs a little, so it is only for that.
                if (kind == ServerKind.JETTY && AgentContext.hasAgent()) {
                    builder.taskDecorator(AgentContext::carry);
                }
                customizers().forEach(customizer -> customizer.customize(builder));
            });
        }
        return pool;
    }

    /** Returns the pool if a server uses it. */
    synchronized Optional<ThreadFirstExecutor> poolInUse() {
        return Optional.ofNullable(server == null ? null : pool);
    }

    /** Returns the options for the gate that the caller is about to put on this server. */
    synchronized GateOptions gateFor(String serverName, String contextPath) {
        server = serverName;
        String prefix = ActuatorPaths.segments(contextPath);
        GateOptions options = GateSettings.of(properties, prefix)
                .withExemptPaths(
                        ActuatorPaths.of(context.getEnvironment(), prefix).toArray(String[]::new));
        for (ThreadFirstCustomizer customizer : customizers().toList()) {
            options = customizer.customize(options);
        }
        return options;
    }

    <R> ShedHandler<R> shedHandler(Function<R, RequestHead> headOf) {
        return (request, usual) -> {
            Sheds current = sheds;
            return current == null
                    ? CompletableFuture.completedStage(usual)
                    : current.answer(headOf.apply(request), usual);
        };
    }

    synchronized void afterServer(ServerEnd end) {
        serverEnd = end;
    }

    synchronized void leaveToTheApplication() {
        leftToTheApplication = true;
    }

    @Override
    public synchronized void start() {
        running = true;
        if (announced || !(context instanceof WebApplicationContext web) || web.getServletContext() == null) {
            return;
        }
        announced = true;
        ServletContext container = web.getServletContext();
        if (leftToTheApplication) {
            ApplicationLog.get().warn("The ThreadFirst starter stands aside: the application installs a pool itself");
        } else if (server != null && pool != null) {
            sheds = new Sheds(new ApplicationParts(context, container), pool);
            ApplicationLog.get()
                    .info("ThreadFirst protects %s: up to %d requests run, and %d wait for up to %d ms"
                            .formatted(
                                    server,
                                    pool.getMaximumPoolSize(),
                                    pool.getQueueCapacity(),
                                    pool.getMaxQueueWait().toMillis()));
        } else if (!container.getClass().getSimpleName().contains("Mock")) {
            ApplicationLog.unprotected(container.getServerInfo());
        }
    }

    /** A context that is only stopped may be started again. */
    @Override
    public void stop() {
        running = false;
        if (context.isClosed()) {
            try {
                endServer();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private synchronized void endServer() throws InterruptedException {
        ServerEnd end = serverEnd;
        serverEnd = null;
        if (end != null) {
            end.close(LAST_WAIT.multipliedBy(2));
        }
        Sheds last = sheds;
        sheds = null;
        if (last != null) {
            last.close();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    @Override
    public synchronized void destroy() throws InterruptedException {
        try {
            endServer();
            if (pool != null) {
                pool.shutdown();
                pool.awaitTermination(LAST_WAIT.toMillis(), TimeUnit.MILLISECONDS);
            }
        } finally {
            if (pool != null) {
                pool.shutdownNow();
                pool.awaitTermination(LAST_WAIT.toMillis(), TimeUnit.MILLISECONDS);
            }
        }
    }
}

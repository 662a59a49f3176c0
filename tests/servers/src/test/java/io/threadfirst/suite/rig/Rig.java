package io.threadfirst.suite.rig;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.threadfirst.GateOptions;
import io.threadfirst.PoolBuilder;
import io.threadfirst.kit.Call;
import io.threadfirst.kit.Client;
import io.threadfirst.kit.Fixture;
import io.threadfirst.kit.LogWatch;
import io.threadfirst.kit.Protocol;
import io.threadfirst.kit.Stack;
import io.threadfirst.servers.JettyUnderTest;
import io.threadfirst.servers.ServerUnderTest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;

/**
 * The base of every test in the suite: a pool, a server, a client and the backend. After each test it checks what must
 * hold whatever happened: no handler ran on an I/O thread, nothing is left in the pool, every connection has closed, and
 * no stack trace was logged.
 */
public abstract class Rig extends Fixture {
    @Parameter(0)
    protected Stack stack;

    @Parameter(1)
    protected Protocol protocol;

    /** A test may change these four before it calls {@link #start}. */
    protected GateOptions options = GateOptions.defaults();

    protected int ioThreads = 2;

    /** Off unless a test needs it, because a request log takes Jetty off the path that most users are on. */
    protected boolean logAccess;

    /** Off for the same reason: it checks that Netty released every buffer, but takes it off its pooled ones. */
    protected boolean countBuffers;

    protected final Backend backend = new Backend();
    protected Site site;
    protected ServerUnderTest server;
    protected Client client;

    @TempDir
    private Path folder;

    private LogWatch log;
    private boolean handlersFail;

    @BeforeEach
    final void prepare() {
        log = new LogWatch();
        atEnd(this::checkTheRecord);
        atEnd(log::close);
    }

    protected final void start(PoolBuilder builder) throws Exception {
        pool = builder.build();
        site = new Site(pool, backend, clock);
        server = startServer(stack);
        client = connect(server);
    }

    protected final ServerUnderTest startServer(Stack kind) throws Exception {
        Path logFolder = logAccess ? folder : null;
        ServerUnderTest another = ServerUnderTest.create(
                kind,
                new ServerUnderTest.Setup(
                        pool, site::handle, options, protocol.isSecure(), ioThreads, logFolder, countBuffers));
        atEnd(() -> clock.advanceDuring(another::stop));
        another.start();
        atEnd(() -> {
            awaitEmpty();
            awaitCount("open connections", another::connectionsOpen, 0);
        });
        return another;
    }

    @Override
    protected final int port() {
        return server.port();
    }

    /** During a stop, Jetty closes a connection after one idle second of real time, which a paused client would exceed. */
    protected final void extendShutdownIdleTimeout() {
        if (server instanceof JettyUnderTest jetty) {
            jetty.setShutdownIdleTimeout(PATIENCE);
        }
    }

    /** Stops a server that has no response left to deliver. */
    protected final void stopServer() {
        clock.advanceDuring(server::stop);
    }

    protected final Client connect(ServerUnderTest to) {
        return closeLater(new Client(protocol, to.port()));
    }

    /** Sends requests that each take a thread and stay at the backend. */
    protected final List<Call> occupy(Client from, int threads) {
        // In a test that has run for some seconds, threads would be kept for its earlier paths.
        pool.reconfigure(limits -> limits.adaptive(false));
        int before = backend.arrived();
        List<Call> calls = from.getAll("/hold/running-" + before, threads);
        awaitCount("calls at the backend", backend::arrived, before + threads);
        return calls;
    }

    /** Sends a request, and returns when it is in the queue. */
    protected final Call enqueue(Client from, String target) {
        int before = pool.stats().backlog();
        Call call = from.get(target);
        awaitBacklog(before + 1);
        return call;
    }

    /** Shows that no thread or queue slot has been lost, and none gained. */
    protected final void assertFullCapacity() {
        awaitIdle();
        backend.stall();
        Client fresh = connect(server);
        List<Call> calls = new ArrayList<>(occupy(fresh, pool.getMaximumPoolSize()));
        calls.addAll(fresh.getAll("/hello/capacity", pool.getQueueCapacity()));
        awaitBacklog(pool.getQueueCapacity());
        assertThat(fresh.get("/hello/capacity").status()).isEqualTo(503);
        backend.releaseAll();
        assertThat(Call.statuses(calls)).containsOnly(200);
    }

    /** Skips Netty's aggregating form, which offers a request to the pool only when its body is complete. */
    protected final void assumeUploadsAreAdmittedByTheirHead() {
        assumeFalse(stack == Stack.NETTY);
    }

    /** Allows stack traces in the log, for a test in which the site or its I/O throws. */
    protected final void expectFailingHandlers() {
        handlersFail = true;
    }

    protected final List<String> loggedStackTraces() {
        return log.alarming();
    }

    @AfterEach
    final void letHandlersFinish() {
        backend.releaseAll();
        site.unlatch(1_000);
    }

    private void checkTheRecord() {
        assertThat(site.foreignThreads()).as("handlers outside the pool").isEmpty();
        assertThat(pool.stats().rejected()).as("the server's own tasks refused").isZero();
        assertThat(log.alarming()).as("leaked buffers").noneMatch(line -> line.contains("LEAK"));
        if (!handlersFail) {
            assertThat(log.alarming()).as("errors and stack traces in the log").isEmpty();
        }
    }
}

package io.threadfirst.undertow;

import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.kit.RawHttp1;
import io.undertow.Undertow;
import io.undertow.connector.ByteBufferPool;
import io.undertow.server.DefaultByteBufferPool;
import io.undertow.server.handlers.BlockingHandler;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.xnio.OptionMap;
import org.xnio.Options;
import org.xnio.XnioWorker;

class WorkerTest extends UndertowFixture {
    @Test
    void tasksAreQueuedPastTheCapacityAndRunOnThePool() throws Exception {
        pool(1, 0);
        XnioWorker worker = assemble(this::echoPath);
        fillThreads();
        AtomicInteger onPool = new AtomicInteger();

        for (int i = 0; i < 100; i++) {
            worker.execute(() -> onPool.addAndGet(pool.isWorkerThread() ? 1 : 0));
        }

        release();
        until(() -> onPool.get() == 100);
        assertThat(pool.stats().rejected()).isZero();
    }

    @Test
    void withoutAGateHandlersScaleThreadFirstAndAreNeverShed() throws Exception {
        pool = limits(3, 0).minThreads(1).build();
        assemble(new BlockingHandler(this::echoPath));

        List<RawHttp1> clients = List.of(hold(), hold(), hold(), admit("/waiting"));

        assertThat(handled).hasSize(3);
        release();
        for (RawHttp1 client : clients) {
            client.expect(200);
        }
    }

    @Test
    void theMXBeanReportsThePoolAndFollowsItsLimits() throws Exception {
        serve(limits(3, 5).minThreads(2));
        for (int i = 0; i < 4; i++) {
            admit("/hold");
        }
        assertThat(figures(server)).containsExactly(2, 3, 3, 3, 1);

        pool.reconfigure(limits -> limits.minThreads(1).maxThreads(8));
        release();

        eventually(() -> assertThat(figures(server)).containsExactly(1, 8, 4, 0, 0));
    }

    @Test
    void eachServerOnASharedPoolHasItsOwnMXBeanWhateverThePoolIsCalled() throws Exception {
        serve(ThreadFirstExecutor.builder("a,b=\"c\":*").maxThreads(7));
        UndertowServer other = closeLater(ThreadFirstUndertow.server(pool, Undertow.builder(), this::echoPath));
        other.start();

        server.stop();

        assertThat(figures(other)).containsExactly(7, 7, 0, 0, 0);
    }

    @Test
    void theDefaultIoThreadCountIsUndertowsRatherThanOne() {
        Undertow stock = Undertow.builder().build();
        stock.start();
        int expected = stock.getWorker().getIoThreadCount();
        stock.stop();
        serve(limits(1, 1));

        assertThat(server.undertow().getWorker().getIoThreadCount()).isEqualTo(expected);
        assertThat(assemble(this::echoPath).getIoThreadCount()).isEqualTo(expected);
    }

    @Test
    void theBuildersWorkerAndBufferSettingsApply() throws Exception {
        builder.setIoThreads(5)
                .setWorkerOption(Options.WORKER_NAME, "web")
                .setBufferSize(2048)
                .setDirectBuffers(false);
        serve(limits(1, 1), exchange -> {
            ByteBufferPool buffers = exchange.getConnection().getByteBufferPool();
            exchange.getResponseSender().send(buffers.getBufferSize() + " " + buffers.isDirect());
        });

        assertThat(server.undertow().getWorker().getIoThreadCount()).isEqualTo(5);
        assertThat(server.undertow().getWorker().getName()).isEqualTo("web");
        connect().get("/").expect("2048 false");
    }

    @Test
    void theBuildersOwnBufferPoolIsKept() throws Exception {
        ByteBufferPool own = new DefaultByteBufferPool(false, 4096);
        builder.setByteBufferPool(own);
        CompletableFuture<ByteBufferPool> used = new CompletableFuture<>();
        serve(limits(1, 1), exchange -> used.complete(exchange.getConnection().getByteBufferPool()));

        connect().get("/");

        assertThat(used.get()).isSameAs(own);
    }

    @Test
    void aWorkerNeedsAnIoThread() {
        pool(1, 1);

        assertThatThrownBy(() -> ThreadFirstUndertow.worker(pool, OptionMap.create(Options.WORKER_IO_THREADS, 0)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage("api: ioThreads (0) must be at least 1");
    }

    /** Reads minimum, maximum, threads, busy and backlog as a JMX client would. */
    private static List<Object> figures(UndertowServer server) throws Exception {
        String worker = ObjectName.quote(server.undertow().getWorker().getName());
        ObjectName name = new ObjectName("org.xnio:type=Xnio,provider=\"nio\",worker=" + worker);
        List<Object> figures = new ArrayList<>();
        for (String attribute : List.of(
                "CoreWorkerPoolSize",
                "MaxWorkerPoolSize",
                "WorkerPoolSize",
                "BusyWorkerThreadCount",
                "WorkerQueueSize")) {
            figures.add(ManagementFactory.getPlatformMBeanServer().getAttribute(name, attribute));
        }
        return figures;
    }
}

package io.threadfirst.jetty;

import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.nextOf;
import static io.threadfirst.waiting.Eventually.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.eclipse.jetty.http.ComplianceViolation;
import org.eclipse.jetty.server.AsyncRequestLogWriter;
import org.eclipse.jetty.server.CustomRequestLog;
import org.eclipse.jetty.server.ForwardedRequestCustomizer;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.RequestLog;
import org.eclipse.jetty.server.RequestLogWriter;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.Slf4jRequestLogWriter;
import org.eclipse.jetty.server.handler.ContextHandler;
import org.eclipse.jetty.server.handler.ContextHandlerCollection;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.server.handler.ReHandlingErrorHandler;
import org.eclipse.jetty.server.handler.StatisticsHandler;
import org.eclipse.jetty.util.Attributes;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Requests are read on the selector where that is safe, and application code never runs there. */
class SelectorSafetyTest extends JettyFixture {
    private final BlockingQueue<String> calls = new LinkedBlockingQueue<>();

    @BeforeEach
    void createServer() {
        server = ThreadFirstJetty.server(pool(1, 1), app());
    }

    private void noteCall() {
        calls.add(onSelector() ? "selector" : threadName());
    }

    @Test
    void jettysOwnWrappersAndCustomizersKeepTheFastPath() throws Exception {
        server.insertHandler(new StatisticsHandler());
        server.insertHandler(new GracefulHandler());
        http.addCustomizer(new ForwardedRequestCustomizer());
        start(server);

        assertThat(server.getInvocationType()).isEqualTo(InvocationType.NON_BLOCKING);
        assertThat(get("/").body()).matches(WORKER);
    }

    @Test
    void aRequestLogIsCalledOffTheSelectorAndTheTimerForShedRequestsToo() throws Exception {
        server.setRequestLog((request, response) -> noteCall());
        start(server);
        hold(2);

        assertThat(get("/").status()).isEqualTo(503);
        assertThat(nextOf(calls)).matches(IO_LANE);

        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofMillis(1)));
        advanceUntilExpired(1);
        assertThat(nextOf(calls)).startsWith("api-jetty-");
    }

    @Test
    void jettysOwnFileLogKeepsTheFastPathAndHasEveryRequest(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("access.log");
        server.setRequestLog(new CustomRequestLog(file.toString(), "%s"));
        start(server);
        assertThat(server.getInvocationType()).isEqualTo(InvocationType.NON_BLOCKING);
        hold(2);

        assertThat(get("/").status()).isEqualTo(503);
        pool.reconfigure(limits -> limits.maxQueueWait(Duration.ofMillis(1)));
        advanceUntilExpired(1);
        eventually(() -> assertThat(file).content().hasLineCount(2));
        release();

        eventually(() -> assertThat(file).content().isEqualToIgnoringWhitespace("503 503 200"));
        server.stop();
    }

    @Test
    void aLogThatMayBlockOrCallTheApplicationIsNotForTheSelector() {
        CustomRequestLog filtered = new CustomRequestLog("unopened.log");
        filtered.setFilter((request, response) -> true);

        assertThat(List.<RequestLog>of(
                        filtered,
                        new CustomRequestLog("unopened.log", "%{d}u"),
                        new CustomRequestLog("unopened.log") {},
                        new CustomRequestLog(new RequestLogWriter(), "%s"),
                        new CustomRequestLog(new Slf4jRequestLogWriter(), "%s")))
                .noneMatch(RequestLogs::isHarmless);
        assertThat(RequestLogs.isHarmless(new CustomRequestLog(new AsyncRequestLogWriter(), "%s")))
                .isTrue();
    }

    @Test
    void aCustomizerRunsOffTheSelector() throws Exception {
        http.addCustomizer((request, headers) -> {
            noteCall();
            return request;
        });
        start(server);

        assertThat(get("/").body()).matches(WORKER);
        assertThat(nextOf(calls)).matches(IO_LANE);
    }

    @Test
    void aConnectorThatIsAwayWhileTheServerStartsStillCounts() throws Exception {
        listen(withoutGate(app()), 1).insertHandler(ThreadFirstJetty.gate(pool));
        http.addCustomizer((request, headers) -> {
            noteCall();
            return request;
        });
        server.setConnectors(null);
        server.start();
        server.addConnector(connector);
        connector.start();

        assertThat(get("/").body()).matches(WORKER);
        assertThat(nextOf(calls)).matches(IO_LANE);
    }

    @Test
    void aComplianceListenerRunsOffTheSelector() throws Exception {
        http.addComplianceViolationListener(new ComplianceViolation.Listener() {
            @Override
            public void onRequestBegin(Attributes request) {
                noteCall();
            }
        });
        start(server);

        get("/");

        assertThat(nextOf(calls)).matches(IO_LANE);
    }

    @Test
    void anErrorHandlerRunsOffTheSelectorForARequestThatReachesNoHandler() throws Exception {
        server.setErrorHandler(handler((request, response, callback) -> {
            noteCall();
            callback.succeeded();
        }));
        start(server);

        assertThat(get("/%2F").status()).isEqualTo(400);
        assertThat(nextOf(calls)).startsWith("api-jetty-");
    }

    @Test
    void aClassOfJettysThatCallsTheApplicationIsNotForTheSelector() throws Exception {
        server.setErrorHandler(new ReHandlingErrorHandler.ByHttpStatus(app()));
        start(server);

        assertThat(server.getInvocationType()).isEqualTo(InvocationType.BLOCKING);
    }

    @Test
    void aWrapperOutsideTheGateRunsOffTheSelector() throws Exception {
        server.insertHandler(new Handler.Wrapper() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) throws Exception {
                noteCall();
                return super.handle(request, response, callback);
            }
        });
        start(server);

        assertThat(get("/").body()).matches(WORKER);
        assertThat(nextOf(calls)).matches(SIDE_LANE);
    }

    @Test
    void checkingClientCertificatesIsNotForTheSelector() {
        SslContextFactory.Server tls = new SslContextFactory.Server();
        server.addConnector(new ServerConnector(server, tls));
        Handler.Wrapper gate = (Handler.Wrapper) server.getHandler();
        assertThat(SelectorSafety.obstacle(server, gate, List.of(server.getConnectors())))
                .isNull();

        tls.setNeedClientAuth(true);

        assertThat(SelectorSafety.obstacle(server, gate, List.of(server.getConnectors())))
                .isEqualTo("a connector checks client certificates");
    }

    @Test
    void aCompletionListenerRunsOffTheSelectorThoughTheWorkerFinishedFirst() throws Exception {
        CompletableFuture<Void> returned = new CompletableFuture<>();
        Handler gate = ThreadFirstJetty.gate(pool, handler((request, response, callback) -> {
            Request.addCompletionListener(request, failure -> noteCall());
            callback.succeeded();
            returned.complete(null);
        }));
        // Keeps the selector in the request until the worker is done, as being preempted would.
        server = new Server(ThreadFirstJetty.threadPool(pool)) {
            @Override
            public boolean handle(Request request, Response response, Callback callback) throws Exception {
                super.handle(request, response, callback);
                resultOf(returned);
                awaitIdle();
                return true;
            }
        };
        server.setHandler(gate);
        start(server);

        assertThat(get("/").status()).isEqualTo(200);
        assertThat(server.getInvocationType()).isEqualTo(InvocationType.NON_BLOCKING);
        assertThat(nextOf(calls)).matches(SIDE_LANE);
    }

    @Test
    void aDynamicServerShedsAndCanChangeItsHandler() throws Exception {
        server.setDynamic(true);
        start(server);
        hold(2);
        assertThat(get("/").status()).isEqualTo(503);
        release();
        awaitIdle();

        server.setHandler(ThreadFirstJetty.gate(pool, new ContextHandler(app(), "/new")));
        server.getHandler().start();

        assertThat(get("/new/").body()).matches(WORKER);
    }

    @Test
    void aBlockingContextCanBeDeployedBehindTheGateWhileTheServerRuns() throws Exception {
        ContextHandlerCollection contexts = new ContextHandlerCollection();
        start(ThreadFirstJetty.server(pool, contexts));
        ContextHandler late = new ContextHandler(app(), "/late");

        contexts.addHandler(late);
        late.start();

        assertThat(get("/late/").body()).matches(WORKER);
        assertThat(server.dump()).contains("blocking, because " + ContextHandlerCollection.class.getName());
    }

    @Test
    void aFixedCollectionOfContextsKeepsTheFastPath() throws Exception {
        start(ThreadFirstJetty.server(pool, new ContextHandlerCollection(false, new ContextHandler(app(), "/a"))));

        assertThat(server.getInvocationType()).isEqualTo(InvocationType.NON_BLOCKING);
        assertThat(get("/a/").body()).matches(WORKER);
    }
}

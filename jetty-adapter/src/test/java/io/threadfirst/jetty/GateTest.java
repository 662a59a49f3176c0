package io.threadfirst.jetty;

import static io.threadfirst.waiting.Eventually.resultOf;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.threadfirst.ShedReason;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.RawHttp1.Reply;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.IdleTimeout;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.ContextHandler;
import org.eclipse.jetty.server.handler.ContextHandlerCollection;
import org.eclipse.jetty.util.NanoTime;
import org.junit.jupiter.api.Test;

class GateTest extends JettyFixture {
    @Test
    void anIdleTimeoutShorterThanTheWaitShedsToo() throws Exception {
        serve(1, 1, app());
        hold(1);
        RawHttp1 waiting = admit("/");

        expireIdleTimeout(waiting);

        waiting.expect(503);
        assertThat(pool.stats().shed(ShedReason.EXPIRED)).isEqualTo(1);
        assertThat(pool.getSubmittedCount()).isEqualTo(1);
    }

    @Test
    void theWaitForAThreadDoesNotCountAsIdleness() throws Exception {
        CompletableFuture<Long> idleMillis = new CompletableFuture<>();
        serve(1, 1, handler((request, response, callback) -> {
            idleMillis.complete(
                    idleFor(request.getConnectionMetaData().getConnection().getEndPoint()));
            callback.succeeded();
        }));
        fillThreads();
        send("/");
        awaitSubmitted(2);
        EndPoint waiting = connector.getConnectedEndPoints().iterator().next();
        until(() -> idleFor(waiting) > 100);

        long released = System.nanoTime();
        release();

        assertThat(resultOf(idleMillis)).isLessThanOrEqualTo(NanoTime.millisSince(released));
    }

    private static long idleFor(EndPoint endPoint) {
        return ((IdleTimeout) endPoint).getIdleFor();
    }

    @Test
    void aRequestThatNoHandlerTakesGets404() throws Exception {
        serve(1, 1, new ContextHandler(app(), "/app"));

        assertThat(get("/elsewhere").status()).isEqualTo(404);
    }

    @Test
    void aRequestThatNoHandlerTakesGoesToTheDefaultHandler() throws Exception {
        server = ThreadFirstJetty.server(pool(1, 1), new ContextHandler(app(), "/app"));
        server.setDefaultHandler(app());
        start(server);

        assertThat(get("/elsewhere").body()).matches(WORKER);
    }

    @Test
    void anExceptionGetsAnErrorPageWithoutTheHandlersHeadersAndKeepsTheConnection() throws Exception {
        serve(1, 1, handler((request, response, callback) -> {
            response.getHeaders().put("X-Half-Done", "yes");
            throw new HttpException.RuntimeException(418);
        }));

        RawHttp1 client = send("/");
        Reply reply = client.reply();

        client.get("/again").expect(418);
        assertThat(reply.status()).isEqualTo(418);
        assertThat(reply.headers()).doesNotContainKey("X-Half-Done");
    }

    @Test
    void worksOnJettysOwnThreadPool() throws Exception {
        server = new Server();
        server.setHandler(app());
        server.insertHandler(ThreadFirstJetty.gate(pool(1, 0)));
        start(server);

        RawHttp1 admitted = hold(1).get(0);

        assertThat(get("/").status()).isEqualTo(503);
        release();
        assertThat(admitted.reply().body()).matches(WORKER);
    }

    @Test
    void insideAContextItKeepsTheContextsScopeAndErrorHandler() throws Exception {
        ClassLoader loader =
                closeLater(new URLClassLoader("web", new URL[0], getClass().getClassLoader()));
        Handler throwing = handler((request, response, callback) -> {
            throw new HttpException.RuntimeException(
                    418, Thread.currentThread().getContextClassLoader().getName() + " " + threadName());
        });
        ContextHandler context = new ContextHandler(ThreadFirstJetty.gate(pool(1, 1), throwing), "/app");
        context.setClassLoader(loader);
        context.setErrorHandler(handler((request, response, callback) -> Content.Sink.write(
                response, true, (String) request.getAttribute("org.eclipse.jetty.server.error_message"), callback)));

        start(withoutGate(context));

        assertThat(get("/app/").body()).matches("web " + WORKER);
    }

    @Test
    void aContextBesideTheGatedOneAnswersWhenThePoolIsFull() throws Exception {
        Handler gate = ThreadFirstJetty.gate(pool(1, 0), app());
        start(withoutGate(
                new ContextHandlerCollection(new ContextHandler(gate, "/"), new ContextHandler(app(), "/admin"))));
        RawHttp1 admitted = hold(1).get(0).get("/admin/");

        assertThat(get("/").status()).isEqualTo(503);
        assertThat(get("/admin/").body()).matches(SIDE_LANE);
        release();
        assertThat(admitted.reply().body()).matches(WORKER);
        assertThat(admitted.reply().body()).matches(SIDE_LANE);
    }

    @Test
    void aGateOutsideAServerSaysSo() {
        Handler gate = ThreadFirstJetty.gate(pool(1, 1), app());

        assertThatIllegalStateException()
                .isThrownBy(gate::start)
                .withMessage("api: the gate must belong to a Server before it starts");
    }
}

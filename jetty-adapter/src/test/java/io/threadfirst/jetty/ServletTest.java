package io.threadfirst.jetty;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.waiting.Eventually.resultOf;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.RawHttp1.Reply;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.util.thread.Invocable.InvocationType;
import org.junit.jupiter.api.Test;

class ServletTest extends JettyFixture {
    private static final String UPLOAD = head("POST", "/", "Content-Length: 4");

    interface Service {
        void service(HttpServletRequest request, HttpServletResponse response) throws Exception;
    }

    /** Serves {@code /hold} as the fixture's handler does, and everything else with {@code service}. */
    private void serveServlet(int maxThreads, int queueCapacity, Service service) throws Exception {
        ServletContextHandler context = new ServletContextHandler(ServletContextHandler.SESSIONS);
        HttpServlet servlet = new HttpServlet() {
            private static final long serialVersionUID = 1;

            @Override
            protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
                try {
                    if (request.getRequestURI().equals("/hold")) {
                        awaitRelease();
                    } else {
                        service.service(request, response);
                    }
                } catch (Exception e) {
                    throw new IOException(e);
                }
            }
        };
        context.addServlet(servlet, "/*").setAsyncSupported(true);
        serve(maxThreads, queueCapacity, context);
    }

    @Test
    void aBlockingServletRunsOnThePoolWithItsSession() throws Exception {
        serveServlet(
                1,
                1,
                (request, response) -> response.getWriter()
                        .print(threadName() + " " + request.getSession().isNew()));

        Reply first = get("/");
        String cookie = first.headers().get("Set-Cookie").replaceFirst(";.*", "");
        Reply second = connect().send(head("GET", "/", "Cookie: " + cookie)).reply();

        assertThat(server.getInvocationType()).isEqualTo(InvocationType.NON_BLOCKING);
        assertThat(first.body()).matches(WORKER + " true");
        assertThat(second.body()).matches(WORKER + " false");
    }

    @Test
    void aServletThatThrowsCountsAsFailedAndOneThatSendsAnErrorDoesNot() throws Exception {
        serveServlet(1, 1, (request, response) -> {
            if (request.getRequestURI().equals("/throw")) {
                throw new IllegalStateException("expected");
            }
            response.sendError(500);
        });

        assertThat(get("/send").status()).isEqualTo(500);
        assertThat(get("/throw").status()).isEqualTo(500);

        assertThat(pool.stats().failed()).isOne();
    }

    @Test
    void aSilentUploadGivesItsThreadToARequestThatWaits() throws Exception {
        serveServlet(1, 1, (request, response) -> request.getInputStream().readAllBytes());

        RawHttp1 silent = connect().send(UPLOAD);
        awaitClientWaits(1);

        RawHttp1 waiting = admit("/");
        advanceUntilClientTimeouts(1);

        waiting.expect(200);

        silent.expectEnd();
        assertThat(pool.stats().clientTimeouts()).isOne();
    }

    @Test
    void theOnlyWorkerIsWokenFromABlockingRead() throws Exception {
        CompletableFuture<Thread> worker = new CompletableFuture<>();
        serveServlet(1, 0, (request, response) -> {
            worker.complete(Thread.currentThread());
            request.getInputStream().transferTo(response.getOutputStream());
        });
        RawHttp1 client = connect().send(UPLOAD + "sl");
        until(() -> resultOf(worker).getState() == Thread.State.WAITING);

        assertThat(get("/").status()).isEqualTo(503);
        client.send("ow").expect("slow");
    }

    @Test
    void suspendedRequestsHoldNoSlotAndResumeWhileThePoolIsFull() throws Exception {
        List<AsyncContext> suspended = new CopyOnWriteArrayList<>();
        serveServlet(1, 0, (request, response) -> {
            if (request.getDispatcherType() == DispatcherType.ASYNC) {
                awaitRelease();
                response.getWriter().print(threadName());
            } else {
                suspended.add(request.startAsync());
            }
        });
        List<RawHttp1> clients = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            clients.add(send("/"));
            until(() -> suspended.size() == clients.size());
            awaitIdle();
        }
        hold(1);

        suspended.forEach(AsyncContext::dispatch);

        until(() -> held.get() == 21);
        release();
        for (RawHttp1 client : clients) {
            assertThat(client.reply().body()).matches(SIDE_LANE);
        }
    }

    @Test
    void anAsyncTaskAndCompletionGetThroughAFullPool() throws Exception {
        CompletableFuture<AsyncContext> suspended = new CompletableFuture<>();
        serveServlet(1, 0, (request, response) -> suspended.complete(request.startAsync()));
        RawHttp1 client = send("/");
        AsyncContext async = resultOf(suspended);
        awaitIdle();
        hold(1);

        async.start(() -> {
            ((HttpServletResponse) async.getResponse()).setHeader("X-Thread", threadName());
            async.complete();
        });

        assertThat(client.reply().headers().get("X-Thread")).matches(SIDE_LANE);
    }

    @Test
    void aReadListenerIsCalledOffTheSelectorWhileThePoolIsFull() throws Exception {
        CompletableFuture<Void> listening = new CompletableFuture<>();
        serveServlet(1, 0, (request, response) -> {
            AsyncContext async = request.startAsync();
            ServletInputStream in = request.getInputStream();
            in.setReadListener(new ReadListener() {
                @Override
                public void onDataAvailable() throws IOException {
                    while (in.isReady() && !in.isFinished()) {
                        in.read();
                    }
                }

                @Override
                public void onAllDataRead() {
                    response.setHeader("X-Thread", threadName());
                    async.complete();
                }

                @Override
                public void onError(Throwable failure) {
                    async.complete();
                }
            });
            listening.complete(null);
        });
        RawHttp1 client = connect().send(UPLOAD);
        resultOf(listening);
        awaitIdle();
        hold(1);

        assertThat(client.send("late").reply().headers().get("X-Thread")).matches(SIDE_LANE);
    }
}

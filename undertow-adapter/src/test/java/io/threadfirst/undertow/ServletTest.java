package io.threadfirst.undertow;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.threadfirst.GateOptions;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.RawHttp1.Reply;
import io.threadfirst.kit.RawHttp2;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentInfo;
import io.undertow.servlet.api.DeploymentManager;
import io.undertow.servlet.api.ErrorPage;
import io.undertow.servlet.api.ServletStackTraces;
import io.undertow.servlet.util.ImmediateInstanceFactory;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servlets behind the gate, installed from the parts as a framework installs them. */
class ServletTest extends UndertowFixture {
    private interface Service {
        void serve(HttpServletRequest request, HttpServletResponse response) throws IOException, InterruptedException;
    }

    private final BlockingQueue<AsyncContext> suspended = new LinkedBlockingQueue<>();
    private final DeploymentInfo deployment = Servlets.deployment();
    private GateOptions options;

    @Test
    void aBlockingServletRunsWaitsOrIsShedWithOnePoolTaskEach() throws Exception {
        deploy(1, (request, response) -> {
            handled.add(request.getRequestURI());
            awaitRelease();
            response.getWriter().print(pool.isWorkerThread());
        });
        RawHttp1 running = hold();
        RawHttp1 waiting = admit("/waiting");

        connect().get("/shed").expect(503);

        release();
        running.expect("true");
        waiting.expect("true");
        awaitIdle();
        assertThat(pool.getCompletedTaskCount()).isEqualTo(2);
    }

    @Test
    void suspendedRequestsHoldNoThread() throws Exception {
        deploy(0, this::suspendThenAnswer);
        List<RawHttp1> clients = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            clients.add(suspend());
        }

        suspended.forEach(AsyncContext::complete);

        for (RawHttp1 client : clients) {
            client.expect(200);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"complete", "dispatch", "start"})
    void anAsyncRequestResumedWhileThePoolIsFullIsNotLost(String way) throws Exception {
        deploy(0, this::suspendThenAnswer);
        RawHttp1 client = suspend();
        AsyncContext context = suspended.take();
        fillThreads();

        switch (way) {
            case "complete" -> context.complete();
            case "dispatch" -> context.dispatch();
            default -> context.start(context::complete);
        }

        release();
        Reply response = client.reply();
        assertThat(response.status()).isEqualTo(200);
        assertThat(response.body()).isEqualTo(way.equals("dispatch") ? "true" : "");
        assertThat(pool.stats().shed() + pool.stats().rejected()).isZero();
    }

    @Test
    void anAsyncTimeoutFiresThoughThePoolWasFull() throws Exception {
        deploy(0, (request, response) -> {
            request.startAsync().setTimeout(20);
            fillThreads();
        });
        RawHttp1 client = connect().get("/");
        until(() -> pool.stats().backlog() == 1 && pool.getCompletedTaskCount() == 1);

        release();

        client.expect(500);
    }

    @ParameterizedTest
    @ValueSource(strings = {"POST", "GET"})
    void aServletsSilentClientIsCutOffOnBothProtocols(String method) throws Exception {
        options = GateOptions.defaults().withClientTimeout(Duration.ofMillis(300));
        deploy(1, (request, response) -> {
            request.getInputStream().readAllBytes();
            response.getOutputStream().write(new byte[32 << 20]);
        });

        if (method.equals("POST")) {
            connect().send(head("POST", "/", "Content-Length: 10"));
            connectFrames(1_000).beginPost("/");
        } else {
            connect().get("/");
            connectFrames(1_000).get("/");
        }

        awaitCut(2);
    }

    @Test
    void aServletThatLeavesItsInterruptFlagSetHasItsResponseSent() throws Exception {
        deploy(100, (request, response) -> {
            response.getWriter().print("sent");
            Thread.currentThread().interrupt();
        });
        RawHttp2 client = connectHttp2();

        for (int i = 0; i < 20; i++) {
            assertThat(client.get("/").outcome()).isEqualTo("200 sent");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"errorPage", "stackTrace", "plainPage"})
    void aServletThatThrowsCountsAsFailedAndOneThatAnswers500DoesNot(String answer) throws Exception {
        if (answer.equals("errorPage")) {
            deployment.addErrorPage(new ErrorPage("/error"));
        }
        deployment.setServletStackTraces(
                answer.equals("stackTrace") ? ServletStackTraces.ALL : ServletStackTraces.NONE);
        deploy(10, (request, response) -> {
            switch (request.getRequestURI()) {
                case "/throw" -> throw new IOException("expected");
                case "/sendError" -> response.sendError(500);
                default -> response.setStatus(500);
            }
        });

        for (String path : List.of("/throw", "/sendError", "/setStatus", "/throw")) {
            connect().get(path).expect(500);
        }

        awaitIdle();
        assertThat(pool.stats().failed()).isEqualTo(2);
    }

    @Test
    void backedUpAsyncWorkShowsInTheStatisticsAndShedsNewRequestsButNotHealthChecks() throws Exception {
        options = GateOptions.defaults().withExemptPaths("/health");
        deploy(5, (request, response) -> {
            if (!request.getRequestURI().equals("/health")) {
                suspended.add(request.startAsync());
            }
        });
        for (int i = 0; i < 10; i++) {
            suspend();
        }

        for (AsyncContext context : suspended) {
            context.start(() -> {
                assertThatCode(this::awaitRelease).doesNotThrowAnyException();
                context.complete();
            });
        }

        awaitBacklog(9);
        connect().get("/").expect(503);
        connect().get("/health").expect(200);
    }

    private void suspendThenAnswer(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (request.getDispatcherType() == DispatcherType.ASYNC) {
            response.getWriter().print(pool.isWorkerThread());
        } else {
            suspended.add(request.startAsync());
        }
    }

    private RawHttp1 suspend() throws IOException {
        int before = suspended.size();
        RawHttp1 client = connect().get("/");
        until(() -> suspended.size() > before && pool.getSubmittedCount() == 0);
        return client;
    }

    private void deploy(int queueCapacity, Service service) throws ServletException {
        pool(1, queueCapacity);
        HttpServlet servlet = new HttpServlet() {
            private static final long serialVersionUID = 1;

            @Override
            protected void service(HttpServletRequest request, HttpServletResponse response)
                    throws IOException, ServletException {
                try {
                    service.serve(request, response);
                } catch (InterruptedException e) {
                    throw new ServletException(e);
                }
            }
        };
        deployment
                .setDeploymentName("test")
                .setContextPath("/")
                .setClassLoader(getClass().getClassLoader())
                .addServlet(Servlets.servlet("test", HttpServlet.class, new ImmediateInstanceFactory<>(servlet))
                        .setAsyncSupported(true)
                        .addMapping("/*"));
        if (options == null) {
            deployment.addInitialHandlerChainWrapper(next -> ThreadFirstUndertow.gate(pool, next));
        } else {
            deployment.addInitialHandlerChainWrapper(next -> ThreadFirstUndertow.gate(pool, next, options));
        }
        DeploymentManager manager = Servlets.newContainer().addDeployment(deployment);
        manager.deploy();
        assemble(manager.start());
    }
}

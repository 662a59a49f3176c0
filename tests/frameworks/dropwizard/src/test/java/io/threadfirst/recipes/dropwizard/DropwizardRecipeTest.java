package io.threadfirst.recipes.dropwizard;

import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.inBackground;
import static io.threadfirst.waiting.Eventually.resultOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.testing.DropwizardTestSupport;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.jetty.ThreadFirstJetty;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.recipes.Backend;
import io.threadfirst.recipes.WebRecipeContract;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.component.LifeCycle;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("virtual-threads")
@ParameterizedClass
@MethodSource("servers")
class DropwizardRecipeTest extends WebRecipeContract {
    private static final String CONNECTOR =
            "{type: http, bindHost: 127.0.0.1, port: 0, acceptorThreads: 1, selectorThreads: 1}";
    private static final String TWO_PORTS =
            "applicationConnectors: [%1$s], adminConnectors: [%1$s]".formatted(CONNECTOR);

    /** The contract runs more requests at once than 8 threads could, and fewer than the default 1,024 would. */
    static Stream<Setup> servers() {
        boolean hasVirtualThreads = Runtime.version().feature() >= 21;
        return Stream.of(
                new Setup(TWO_PORTS + ", enableVirtualThreads: " + hasVirtualThreads, ""),
                new Setup(
                        "type: simple, applicationContextPath: /, minThreads: 2, maxThreads: 8, connector: "
                                + CONNECTOR,
                        "/admin"));
    }

    record Setup(String server, String adminPath) {}

    @Parameter
    Setup setup;

    @TempDir
    File folder;

    private DropwizardTestSupport<Configuration> dropwizard;

    @Override
    protected App start(Backend backend) {
        return start(setup.server, new Resource(backend), DropwizardRecipe::install);
    }

    private App start(String server, Resource resource, Function<Environment, ThreadFirstExecutor> recipe) {
        String yaml = """
                server: {%s, requestLog: {appenders: [{type: file, archive: false, currentLogFilename: '%s'}]}}
                health: {delayedShutdownHandlerEnabled: false, initialOverallState: true}
                logging: {level: ERROR}
                """.formatted(server, requestLog());
        Service service = new Service(resource, recipe);
        DropwizardTestSupport<Configuration> started =
                new DropwizardTestSupport<>(
                        Service.class, "yaml", name -> new ByteArrayInputStream(yaml.getBytes(UTF_8))) {
                    @Override
                    public Application<Configuration> newApplication() {
                        return service;
                    }
                };
        try {
            started.before();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
        dropwizard = started;
        return new App(started.getLocalPort(), service.pool, "/health-check", started::after);
    }

    private java.nio.file.Path requestLog() {
        return new File(folder, "requests.log").toPath();
    }

    @Test
    void whileThePoolIsFullTheAdminSideAnswersAndShedsAreMeteredAndLogged() throws IOException {
        pool.reconfigure(limits -> limits.queueCapacity(0));
        fillThreads();

        connect().get("/slow").expect(503);
        askAdminForHealth().expect(200);

        awaitCount(
                "5xx",
                dropwizard
                        .getEnvironment()
                        .metrics()
                        .meter("io.dropwizard.jetty.MutableServletContextHandler.5xx-responses")::getCount,
                1);
        eventually(() -> assertThat(Files.readString(requestLog())).contains("\"GET /slow HTTP/1.1\" 503"));
        release();
    }

    @Test
    void aStopShedsWhatWaitsAndLetsWhatRunsFinish() throws IOException {
        pool.reconfigure(limits -> limits.maxThreads(1));
        RawHttp1 running = connect().send(RawHttp1.post("/hold", "held"));
        awaitCount("running requests", held::get, 1);
        RawHttp1 waiting = admit("/slow");

        Future<Void> stop = inBackground(dropwizard::after);

        waiting.expect(503);
        release();
        running.expect("held");
        resultOf(stop);
    }

    @Test
    void aGateOnTheServerWouldShedTheAdminHealthCheck() throws IOException {
        dropwizard.after();
        pool(1, 0);
        start(setup.server, new Resource(new Backend()), environment -> {
            environment.lifecycle().addEventListener(new LifeCycle.Listener() {
                @Override
                public void lifeCycleStarting(LifeCycle server) {
                    ((Server) server).insertHandler(ThreadFirstJetty.gate(pool));
                }
            });
            return pool;
        });
        try {
            fillThreads();
            askAdminForHealth().expect(503);
        } finally {
            release();
            dropwizard.after();
            pool.close();
        }
    }

    private RawHttp1 askAdminForHealth() throws IOException {
        return closeLater(new RawHttp1(dropwizard.getAdminPort())).get(setup.adminPath + "/healthcheck");
    }

    @Test
    void theHealthEndpointIsExemptUnderTheSimpleServersOwnContextPath() throws IOException {
        dropwizard.after();
        App simple =
                start("type: simple, connector: " + CONNECTOR, new Resource(new Backend()), DropwizardRecipe::install);
        atEnd(simple.stop()::run);
        pool = simple.pool();
        pool.reconfigure(limits -> limits.minThreads(1).maxThreads(1).queueCapacity(0));
        fillThreads();

        closeLater(new RawHttp1(simple.port())).get("/application/slow").expect(503);
        closeLater(new RawHttp1(simple.port())).get("/application/health-check").expect(200);
        release();
        simple.stop().run();
    }

    private static final class Service extends Application<Configuration> {
        private final Resource resource;
        private final Function<Environment, ThreadFirstExecutor> recipe;
        private ThreadFirstExecutor pool;

        Service(Resource resource, Function<Environment, ThreadFirstExecutor> recipe) {
            this.resource = resource;
            this.recipe = recipe;
        }

        @Override
        public void run(Configuration configuration, Environment environment) {
            pool = recipe.apply(environment);
            environment.jersey().register(resource);
        }
    }

    @Path("/")
    public final class Resource {
        private final Backend backend;

        Resource(Backend backend) {
            this.backend = backend;
        }

        @GET
        @Path("slow")
        public String slow() throws InterruptedException {
            // Dropwizard adds the request to the thread's name.
            return backend.call().replace(" - GET /slow", "");
        }

        @GET
        @Path("later")
        public void later(@Suspended AsyncResponse response) {
            var unused = backend.callAsync().thenAccept(response::resume);
        }

        @POST
        @Path("hold")
        public String hold(String body) throws InterruptedException {
            awaitRelease();
            return body;
        }
    }
}

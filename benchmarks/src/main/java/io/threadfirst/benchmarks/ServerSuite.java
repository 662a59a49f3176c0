package io.threadfirst.benchmarks;

import io.threadfirst.loadkit.Bodies;
import io.threadfirst.loadkit.Calls;
import io.threadfirst.loadkit.Extra;
import io.threadfirst.loadkit.Flavour;
import io.threadfirst.loadkit.Load;
import io.threadfirst.loadkit.Pooling;
import io.threadfirst.loadkit.TestServer;
import io.threadfirst.loadkit.VirtualThreads;
import io.threadfirst.loadkit.Work;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Each server on our pool, on its stock pool with as many handler threads, and with no pool at all. */
final class ServerSuite {
    static final Metric THROUGHPUT = Metric.more("throughput", "k requests/s");
    static final List<Contender> PAIR = List.of(Contender.OURS, Contender.peer("stock"));

    private static final Metric MESSAGES = Metric.more("throughput", "k messages/s");
    private static final Metric FAST_P99 = Metric.less("fast requests' p99", "ms");
    private static final List<String> VIRTUAL = VirtualThreads.AVAILABLE ? List.of("virtual") : List.of();
    /** For a row that brings much code of its own to a JVM that other rows have warmed. */
    private static final int NEW_CODE = 3;

    private static final String UPLOADS = "wrk.method = 'POST'; wrk.body = string.rep('x', " + Bodies.LARGE + ")";
    /** Plain words, since the pool folds numbers into one route. The stride spreads neighbours over all three places. */
    private static final String ROUTES = """
            local words = {'orders', 'carts', 'prices', 'stock', 'offers', 'reviews', 'brands', 'stores', 'events', 'refunds'}
            local all, last = {}, 0
            function init()
              for _, a in ipairs(words) do for _, b in ipairs(words) do for _, c in ipairs(words) do
                all[#all + 1] = wrk.format('GET', '/' .. a .. '/' .. b .. '/' .. c)
              end end end
            end
            function request()
              last = (last + 337) % #all
              return all[last + 1]
            end
            """;

    /** Loads a server, and returns its answers a second. */
    private interface Rate {
        double of(int port, long millis) throws Exception;
    }

    private final Flavour flavour;
    private final String name;
    private final Probe.Factory plain;

    private ServerSuite(Flavour flavour, String name) {
        this.flavour = flavour;
        this.name = name;
        this.plain = with(() -> Extra.NONE);
    }

    static Suite create() {
        List<Row> rows = new ArrayList<>();
        rows.addAll(new ServerSuite(Flavour.JETTY, "Jetty").rows());
        rows.addAll(new ServerSuite(Flavour.UNDERTOW, "Undertow").rows());
        rows.addAll(new ServerSuite(Flavour.NETTY, "Netty").rows());
        rows.add(grpc());
        return new Suite(
                "server", "Servers", rows, new Suite.Pace(8000, 2000, 4, 2000), new Suite.Pace(4000, 1000, 3, 1000));
    }

    private List<Row> rows() {
        List<String> limitAndVirtual =
                Stream.concat(Stream.of("none"), VIRTUAL.stream()).toList();
        return List.of(
                beside(limitAndVirtual, "64", "empty handler, 64 connections", wrk("/", 64))
                        .inQuickMode(true),
                row("3", "empty handler, 3 connections", wrk("/", 3)),
                row("1000", "empty handler, 1,000 connections", wrk("/", 1000)),
                beside(VIRTUAL, "5ms", "5 ms handler, 180 connections", wrk(Work.SLEEP + 5, 180)),
                row("mixed", "2% slow requests", PAIR, plain, ServerSuite::mixed, FAST_P99),
                row("close", "a new connection for each request, 64 at once", wrk("/", 64, "-HConnection: close"))
                        .withWarmUps(NEW_CODE),
                beside(VIRTUAL, "upload", "1 MB uploads, 16 connections", script(Bodies.UPLOAD, 16, UPLOADS))
                        .withWarmUps(NEW_CODE),
                beside(VIRTUAL, "download", "1 MB downloads, 16 connections", wrk(Bodies.DOWNLOAD, 16)),
                row("routes", "1,000 routes, 64 connections", script("/", 64, ROUTES)),
                // Each of the next three has a server of its own, in the same JVM.
                row(
                                "tls",
                                "TLS, empty handler, 64 connections",
                                PAIR,
                                with(() -> Extra.tls(SelfSigned.context())),
                                rate((port, millis) -> LoadTools.keptAliveTls(port, 64, millis)),
                                THROUGHPUT)
                        .withWarmUps(2 * NEW_CODE),
                row(
                                "websocket",
                                "WebSocket echoes, 64 connections",
                                PAIR,
                                with(WebSocketEcho::new),
                                rate((port, millis) -> WebSocketLoad.run(port, 64, millis)),
                                MESSAGES)
                        .withWarmUps(NEW_CODE),
                row(
                                "503",
                                "503s from a full pool, 64 connections",
                                PAIR,
                                contender -> Saturation.start(flavour, pooling(contender)),
                                rate((port, millis) -> Saturation.refusals(port, 64, millis)),
                                THROUGHPUT)
                        .withWarmUps(NEW_CODE),
                // Little of its code is shared with HTTP/1.1, so it gets a new JVM's longer warm-up.
                row("h2", "empty handler, HTTP/2, 8 × 8 streams", ServerSuite::http2)
                        .inGroup(name + "-h2"));
    }

    private static Row grpc() {
        List<Contender> contenders = List.of(Contender.OURS, Contender.peer("stock"), Contender.peer("fixed"));
        return Row.of("grpc-unary", "gRPC: unary calls, 8 × 8 streams", contenders, GrpcEcho::start, THROUGHPUT)
                .drivenBy(rate((port, millis) -> GrpcEcho.calls(port, 8, 8, millis)))
                .withWarmUps(2)
                .inQuickMode(false);
    }

    private Probe.Factory with(Callable<Extra> extra) {
        return contender ->
                ServerProbe.of(TestServer.start(flavour, pooling(contender), Work::sleepIfAsked, extra.call()));
    }

    private static Pooling pooling(String contender) {
        return Pooling.valueOf(contender.toUpperCase(Locale.ROOT));
    }

    private Row row(String id, String work, Row.Driver driver) {
        return beside(List.of(), id, work, driver);
    }

    /** Each reference gets a ratio of its own. */
    private Row beside(List<String> references, String id, String work, Row.Driver driver) {
        return row(
                id,
                work,
                Stream.concat(PAIR.stream(), references.stream().map(Contender::reference))
                        .toList(),
                plain,
                driver,
                Stream.concat(Stream.of(THROUGHPUT), references.stream().map(THROUGHPUT::against))
                        .toArray(Metric[]::new));
    }

    private Row row(
            String id,
            String work,
            List<Contender> contenders,
            Probe.Factory server,
            Row.Driver driver,
            Metric... metrics) {
        return Row.of(name.toLowerCase(Locale.ROOT) + "-" + id, name + ": " + work, contenders, server, metrics)
                .drivenBy(driver)
                .inGroup(name)
                .inQuickMode(false);
    }

    private static Row.Driver rate(Rate rate) {
        return (jvm, millis) -> Map.of(THROUGHPUT.key(), rate.of(ServerProbe.port(jvm), millis) / 1e3);
    }

    static Row.Driver wrk(String path, int connections, String... options) {
        return rate((port, millis) -> LoadTools.wrk(port, path, connections, millis, options));
    }

    private static Row.Driver script(String path, int connections, String lua) {
        return rate((port, millis) -> LoadTools.wrkScript(port, path, connections, millis, lua));
    }

    private static Map<String, Double> http2(ContenderJvm jvm, long millis) throws Exception {
        return Map.of(THROUGHPUT.key(), LoadTools.h2load(ServerProbe.http2Port(jvm), 8, 8, millis) / 1e3);
    }

    /** 3,000 requests a second over 2,000 connections. The slow ones keep a dozen of the 200 threads busy. */
    private static Map<String, Double> mixed(ContenderJvm jvm, long millis) throws Exception {
        Random random = new Random(1);
        String slow = Work.SLEEP + 200;
        Calls calls = Load.withPatience(Duration.ofSeconds(10))
                .connections(2000)
                .phase(Duration.ofMillis(millis), 3000, i -> random.nextInt(50) == 0 ? slow : "/")
                .run(ServerProbe.port(jvm));
        if (calls.served().count() < calls.count()) {
            throw new IOException("only " + calls.served().count() + " of " + calls.count() + " got 200");
        }
        Thread.sleep(100);
        return Map.of(
                FAST_P99.key(), calls.where(call -> !call.path().equals(slow)).latencyMillis(99));
    }
}

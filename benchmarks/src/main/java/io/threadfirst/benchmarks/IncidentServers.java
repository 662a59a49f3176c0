package io.threadfirst.benchmarks;

import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import io.threadfirst.loadkit.Flavour;
import io.threadfirst.loadkit.Pooling;
import io.threadfirst.loadkit.TestServer;
import java.util.List;
import java.util.Locale;

/** The servers that an incident is played against. */
final class IncidentServers {
    /** The stock pools start last, so that clearing away their backlogs disturbs nobody. */
    static final List<Contender> CONTENDERS = List.of(
            new Contender("jetty", Contender.Role.OURS),
            new Contender("undertow", Contender.Role.OURS),
            new Contender("netty", Contender.Role.OURS),
            Contender.peer("gradient2"),
            Contender.peer("vegas"),
            Contender.peer("qos"),
            Contender.reference("jetty-stock"),
            Contender.reference("undertow-stock"),
            Contender.reference("netty-stock"));

    /** A {@code QoSHandler} needs threads beyond its permits to take in and refuse requests. */
    static final int SPARE_THREADS = 200;

    private IncidentServers() {}

    static TestServer.Factory factory(String contender, Hindsight hindsight) {
        return work -> switch (contender) {
            case "gradient2" -> TestServer.jettyBehind(new LimiterHandler(Gradient2Limit.newDefault()), 0, work);
            case "vegas" -> TestServer.jettyBehind(new LimiterHandler(VegasLimit.newDefault()), 0, work);
            case "qos" -> TestServer.jettyBehind(hindsight.handler(), SPARE_THREADS, work);
            default -> {
                String[] parts = contender.toUpperCase(Locale.ROOT).split("-", 2);
                yield TestServer.start(
                        Flavour.valueOf(parts[0]), parts.length == 1 ? Pooling.OURS : Pooling.STOCK, work);
            }
        };
    }
}

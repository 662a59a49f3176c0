package io.threadfirst.examples;

import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;

import com.github.tomakehurst.wiremock.WireMockServer;
import java.net.InetAddress;

/** The default service behind {@code /backend}: a WireMock on a free loopback port. */
final class SlowBackend {
    static final int DELAY_MILLIS = 200;

    private SlowBackend() {}

    static RunningServer start() {
        WireMockServer wireMock = new WireMockServer(options()
                .bindAddress(InetAddress.getLoopbackAddress().getHostAddress())
                .dynamicPort()
                // Otherwise each delay holds one of WireMock's few threads, and the backend becomes the bottleneck.
                .asynchronousResponseEnabled(true)
                .jettyAcceptQueueSize(1024)
                .disableRequestJournal()
                .stubRequestLoggingDisabled(true)
                .templatingEnabled(false));
        wireMock.start();
        wireMock.stubFor(get("/").willReturn(ok("Hello from the backend").withFixedDelay(DELAY_MILLIS)));
        return new RunningServer(RunningServer.loopback(wireMock.port()), wireMock::stop);
    }
}

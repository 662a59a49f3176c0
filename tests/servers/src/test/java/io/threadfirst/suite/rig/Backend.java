package io.threadfirst.suite.rig;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathMatching;
import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.extension.Parameters;
import com.github.tomakehurst.wiremock.extension.ServeEventListener;
import com.github.tomakehurst.wiremock.http.Fault;
import com.github.tomakehurst.wiremock.stubbing.ServeEvent;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One test's view of the slow backend. The WireMock behind it is shared, and is slow by holding each call until the test
 * releases it, so that no test depends on a delay.
 */
public final class Backend {
    private static final int PLENTY = 1_000_000;
    private static final Map<String, Backend> BY_HOLD_PATH = new ConcurrentHashMap<>();
    private static final WireMockServer WIRE_MOCK = startWireMock();
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final String holdPath = "/hold/" + BY_HOLD_PATH.size();
    private final Semaphore permits = new Semaphore(0, true);
    private final AtomicInteger arrived = new AtomicInteger();

    Backend() {
        BY_HOLD_PATH.put(holdPath, this);
    }

    /** Returns how many held calls have reached WireMock, the released ones too. */
    public int arrived() {
        return arrived.get();
    }

    public void release(int calls) {
        permits.release(calls);
    }

    /** Answers every held call, and later ones at once. */
    public void releaseAll() {
        permits.release(PLENTY);
    }

    /** Holds later calls again. */
    public void stall() {
        permits.drainPermits();
    }

    String hold() throws IOException, InterruptedException {
        return call(holdPath);
    }

    String fail(Fault fault) throws IOException, InterruptedException {
        return call("/fault/" + fault);
    }

    private static String call(String path) throws IOException, InterruptedException {
        URI uri = URI.create("http://127.0.0.1:" + WIRE_MOCK.port() + path);
        return CLIENT.send(HttpRequest.newBuilder(uri).build(), BodyHandlers.ofString())
                .body();
    }

    private static WireMockServer startWireMock() {
        WireMockServer server = new WireMockServer(options()
                .bindAddress("127.0.0.1")
                .dynamicPort()
                .containerThreads(100)
                .disableRequestJournal()
                .stubRequestLoggingDisabled(true)
                .templatingEnabled(false)
                .extensions(new Holder()));
        server.start();
        server.stubFor(get(urlPathMatching("/hold/.*")).willReturn(ok("released")));
        for (Fault fault : Fault.values()) {
            server.stubFor(get("/fault/" + fault).willReturn(aResponse().withFault(fault)));
        }
        return server;
    }

    private static final class Holder implements ServeEventListener {
        @Override
        public void afterMatch(ServeEvent event, Parameters parameters) {
            Backend backend = BY_HOLD_PATH.get(event.getRequest().getUrl());
            if (backend != null) {
                backend.arrived.incrementAndGet();
                backend.permits.acquireUninterruptibly();
            }
        }

        @Override
        public String getName() {
            return "holder";
        }
    }
}

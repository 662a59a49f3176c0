package io.threadfirst.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.loadkit.Flavour;
import io.threadfirst.loadkit.Pooling;
import io.threadfirst.loadkit.TestServer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebSocketTest {
    @ParameterizedTest
    @CsvSource({"JETTY,OURS", "JETTY,STOCK", "UNDERTOW,OURS", "UNDERTOW,STOCK", "NETTY,OURS", "NETTY,STOCK"})
    void eachServerEchoesWhatTheLoadSends(Flavour flavour, Pooling pooling) throws Exception {
        try (TestServer server = TestServer.start(flavour, pooling, path -> {}, new WebSocketEcho())) {
            assertThat(WebSocketLoad.run(server.port(), 2, 0)).isPositive();
        }
    }
}

package io.threadfirst.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.Metadata;
import io.grpc.Status;
import io.threadfirst.GateOptions;
import io.threadfirst.ShedResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RetriesTest extends GrpcFixture {
    private static final Metadata.Key<String> PUSHBACK = GatedCall.key("grpc-retry-pushback-ms");

    @BeforeEach
    void fillThePool() {
        pool(1, 0);
        fillThreads();
    }

    @Test
    void aClientsRetryPolicyAppliesToAShedCallWithItsOwnBackOff() throws IOException {
        start(Transport.SHADED_NETTY.server());
        Map<String, ?> policy = Map.of(
                "maxAttempts",
                3.0,
                "initialBackoff",
                "0.001s",
                "maxBackoff",
                "0.001s",
                "backoffMultiplier",
                1.0,
                "retryableStatusCodes",
                List.of("UNAVAILABLE"));
        Map<String, ?> method = Map.of("name", List.of(Map.of("service", Echo.NAME)), "retryPolicy", policy);
        connect(Transport.channelTo(server).defaultServiceConfig(Map.of("methodConfig", List.of(method))));

        Replies replies = call("surplus");

        assertThat(replies.end()).isEqualTo(Status.Code.UNAVAILABLE);
        assertThat(pool.stats().shed()).isEqualTo(3);
        assertThat(replies.trailers.get(PUSHBACK)).isNull();
    }

    @Test
    void theShedResponseCanChangeTheStatusAndPushBack() throws IOException {
        ShedResponse response = ShedResponse.defaults().withStatus(429).withHeader("Grpc-Retry-Pushback-Ms", "250");
        start(Transport.SHADED_NETTY.server(), GateOptions.defaults().withShedResponse(response));

        Replies replies = call("surplus");

        assertThat(replies.end()).isEqualTo(Status.Code.RESOURCE_EXHAUSTED);
        assertThat(replies.trailers.get(PUSHBACK)).isEqualTo("250");
    }
}

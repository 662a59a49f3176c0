package io.threadfirst.suite;

import static io.threadfirst.waiting.Eventually.awaitCount;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Protocol;
import io.threadfirst.kit.RawHttp2;
import io.threadfirst.suite.rig.Rig;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** HTTP/2 streams that their client never finishes. A stop fails if the server still counts one as running. */
@OnEveryServer(value = Protocol.HTTP2, streaming = true)
class UnfinishedStreamsTest extends Rig {
    @Test
    void anUploadIsShedBeforeItsBodyHasEndedAndItsSiblingsGoOn() throws Exception {
        start(limits(2, 1));
        assumeUploadsAreAdmittedByTheirHead();
        RawHttp2 connection = connectHttp2();
        List<RawHttp2.Stream> admitted =
                List.of(connection.get("/hold"), connection.get("/hold"), connection.get("/hold"));
        awaitSubmitted(3);

        assertThat(connection.beginPost("/upload").outcome()).startsWith("503");

        backend.releaseAll();
        assertThat(admitted).allMatch(stream -> stream.outcome().equals("200 /hold"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theWaitingStreamsOfALostConnectionNeverReachTheHandlerOrHoldUpTheStop(boolean uploading) throws Exception {
        expectFailingHandlers();
        start(limits(1, 10));
        if (uploading) {
            assumeUploadsAreAdmittedByTheirHead();
        }
        try (RawHttp2 connection = connectHttp2()) {
            connection.get("/hold");
            awaitCount("calls at the backend", backend::arrived, 1);
            for (int i = 0; i < 10; i++) {
                open(connection, uploading);
            }
            awaitBacklog(10);
        }

        awaitBacklog(0);
        backend.releaseAll();
        stopServer();

        assertThat(site.started()).containsExactly("/hold");
        assertThat(pool.stats().shed()).isZero();
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyRequestEndsWhenClientsLeaveAtAnyMoment(boolean uploading) throws Exception {
        expectFailingHandlers();
        start(limits(2, 4));
        for (int round = 0; round < 150; round++) {
            try (RawHttp2 connection = connectHttp2()) {
                for (int i = 0; i < 8; i++) {
                    RawHttp2.Stream stream = open(connection, uploading);
                    if ((round + i) % 3 == 0) {
                        stream.reset();
                    }
                }
                if (round % 2 == 0) {
                    connection.ping();
                }
            }
        }
        awaitIdle();

        stopServer();
    }

    @Test
    void aConnectionGoesOnAfterStreamsThatWereResetAsTheyStarted() throws Exception {
        expectFailingHandlers();
        start(limits(2, 1_000));

        try (RawHttp2 connection = connectHttp2()) {
            // Few enough for Jetty's rate control.
            for (int i = 0; i < 30; i++) {
                connection.get("/hello").reset();
            }
            assertThat(connection.get("/hello").outcome()).isEqualTo("200 /hello");
        }

        stopServer();
    }

    private static RawHttp2.Stream open(RawHttp2 connection, boolean uploading) {
        return uploading ? connection.beginPost("/hello") : connection.get("/hello");
    }
}

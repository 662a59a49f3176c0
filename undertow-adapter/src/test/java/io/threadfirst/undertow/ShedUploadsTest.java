package io.threadfirst.undertow;

import static io.threadfirst.kit.RawHttp1.head;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.GateOptions;
import io.threadfirst.kit.RawHttp1;
import io.undertow.UndertowOptions;
import io.undertow.server.handlers.HttpContinueReadHandler;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that are shed while their bodies are still to come. */
class ShedUploadsTest extends UndertowFixture {
    /** Undertow's limit is 200 in 30 seconds. */
    private static final int OVER_THE_RESET_LIMIT = 300;

    @ParameterizedTest
    @ValueSource(strings = {"Connection: keep-alive", "Connection: close", "Expect: 100-continue"})
    void aClientThatSendsItsWholeBodyBeforeItReadsSeesTheAnswer(String header) throws Exception {
        builder.setServerOption(UndertowOptions.MAX_ENTITY_SIZE, 1_000_000L);
        pool(1, 0);
        assemble(new HttpContinueReadHandler(ThreadFirstUndertow.gate(pool, this::echoPath)));
        fillThreads();

        RawHttp1 client = connect().send(head("POST", "/", "Content-Length: 8000000", header));
        client.send("x".repeat(8_000_000)).expect(503);

        if (header.contains("keep-alive")) {
            release();
            awaitIdle();
            client.get("/next").expect("/next");
        } else {
            client.expectEnd();
        }
    }

    @Test
    void aRequestPipelinedBehindAShedUploadIsServed() throws Exception {
        serve(limits(1, 0));
        fillThreads();
        RawHttp1 client = connect().send(head("POST", "/", "Transfer-Encoding: chunked"));
        client.expect(503);
        release();
        awaitIdle();

        client.send("2\r\nhi\r\n0\r\n\r\n" + head("GET", "/second")).expect("/second");
        awaitIdle();
        client.get("/third").expect("/third");
    }

    @ParameterizedTest
    @ValueSource(strings = {"x-plain", "expect"})
    void clientsThatResetTheirShedUploadsDoNotEndTheConnection(String header) throws Exception {
        serve(limits(1, 0));
        FrameClient client = connectFrames(65_535);
        int running = client.get("/hold");
        awaitSubmitted(1);

        for (int i = 0; i < OVER_THE_RESET_LIMIT; i++) {
            int shed = client.beginPost("/", header, "100-continue");
            assertThat(client.body(shed)).contains("busy");
            client.data(shed, 100, false);
            client.reset(shed);
        }

        client.ping();
        release();
        assertThat(client.body(running)).isEqualTo("/hold");
    }

    @Test
    void theGuardStillEndsAConnectionThatResetsAdmittedUploads() throws Exception {
        serve(limits(1, 1_000));
        fillThreads();
        FrameClient client = connectFrames(65_535);

        for (int i = 0; i < 201; i++) {
            client.reset(client.beginPost("/"));
        }

        assertThat(client.next(FrameClient.GOAWAY).payload().getInt(4))
                .as("ENHANCE_YOUR_CALM")
                .isEqualTo(11);
    }

    @Test
    void aClientCannotGetFarAheadOfTheShedBodiesThatItStillSends() throws Exception {
        serve(limits(1, 0));
        fillThreads();
        FrameClient client = connectFrames(65_535);
        for (int i = 0; i < 32; i++) {
            assertThat(client.body(client.beginPost("/"))).contains("busy");
        }

        int sending = client.beginPost("/");
        FrameClient.Frame answer = client.next(FrameClient.DATA);
        assertThat(ISO_8859_1.decode(answer.payload()).toString()).contains("busy");
        assertThat(answer.flags()).as("END_STREAM").isZero();
        client.data(sending, 10, true);
        assertThat(client.body(sending)).isEmpty();

        int paused = client.beginPost("/awaitsItsAnswer");
        awaitClientWaits(33);
        assertThat(ISO_8859_1.decode(client.next(FrameClient.DATA).payload()).toString())
                .contains("busy");
        client.ping();
        clock.advanceMillis(500);
        assertThat(client.body(paused)).isEmpty();
    }

    @Test
    void aShedUploadThatGoesSilentIsCutOff() throws Exception {
        serve(limits(1, 0), this::echoPath, GateOptions.defaults().withClientTimeout(Duration.ofMillis(300)));
        fillThreads();
        RawHttp1 http1 = connect().send(head("POST", "/", "Content-Length: 10"));
        FrameClient http2 = connectFrames(65_535);
        int stream = http2.beginPost("/");

        http1.expect(503);
        advanceUntilClientTimeouts(2);
        http1.expectEnd();
        assertThat(http2.next(FrameClient.RESET).stream()).isEqualTo(stream);
        http2.ping();
    }

    @Test
    void shedAnswersThatHaveNoWindowDoNotPileUp() throws Exception {
        serve(limits(1, 0));
        fillThreads();
        FrameClient client = connectFrames(0);
        int last = 0;

        for (int i = 0; i < 100; i++) {
            last = client.get("/");
        }

        assertThat(client.body(last)).isEmpty();
    }
}

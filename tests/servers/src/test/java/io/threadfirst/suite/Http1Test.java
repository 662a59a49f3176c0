package io.threadfirst.suite;

import static io.threadfirst.kit.RawHttp1.head;
import static io.threadfirst.kit.RawHttp1.post;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Protocol;
import io.threadfirst.kit.RawHttp1;
import io.threadfirst.kit.Stack;
import io.threadfirst.suite.rig.Rig;
import io.threadfirst.suite.rig.Site;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@OnEveryServer(value = Protocol.HTTP1, streaming = true)
class Http1Test extends Rig {
    @Test
    void pipelinedRequestsAreAnsweredOnceEachAndInOrderWhenTheFirstIsSlow() throws Exception {
        start(limits(8, 8));
        String[] targets = hellos(200);
        targets[0] = "/hold/slow";
        RawHttp1 connection = connect().get(targets);
        awaitCount("calls at the backend", backend::arrived, 1);
        backend.releaseAll();

        connection.expect(targets);
        connection.send(head("GET", "/hello/last", "Connection: close")).expect("/hello/last");
        connection.expectEnd();
    }

    @Test
    void aPipelinedRequestIsShedInItsTurn() throws Exception {
        options = options.withExemptPaths("/latch/*");
        start(limits(1, 0));
        occupy(client, 1);

        RawHttp1 connection = connect();
        connection.get("/latch/first", "/hello", "/latch/third");
        eventually(() -> assertThat(site.started()).contains("/latch/first"));
        site.unlatch(2);

        connection.expect("/latch/first");
        connection.expect(503);
        connection.expect("/latch/third");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void requestsBehindARunningOneAreShedAfterItsAnswerIfThePoolFillsOrStops(boolean stops) throws Exception {
        countBuffers = true;
        start(limits(1, 0));
        RawHttp1 connection = connect().get("/hold/first", "/hello/second", "/hello/third");
        awaitCount("calls at the backend", backend::arrived, 1);
        awaitChannelBacklog(stack == Stack.NETTY || stack == Stack.NETTY_STREAMING ? 2 : 0);

        if (stops) {
            pool.shutdown();
        } else {
            fillThreads();
        }
        backend.releaseAll();

        connection.expect("/hold/first");
        assertThat(connection.expect(503).headers()).containsEntry("Retry-After", "1");
        // After a stop, a server may close the connection instead.
        if (!stops) {
            connection.expect(503);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 1", "2, 100", "4, 4"})
    void aPipeliningClientTakesOneTaskARequestAndIsNeverShedByItsOwnEarlierOne(int threads, int queueCapacity)
            throws Exception {
        countBuffers = true;
        start(limits(threads, queueCapacity));
        String[] targets = hellos(1_000);

        connect().get(targets).expect(targets);

        awaitIdle();
        assertThat(pool.getCompletedTaskCount()).isEqualTo(targets.length);
    }

    @Test
    void aKeptAliveClientIsNeverShedByItsOwnLastRequestAndHoldsNoThreadBetweenThem() throws Exception {
        countBuffers = true;
        start(limits(1, 1));
        RawHttp1 connection = connect();
        for (String target : hellos(300)) {
            connection.get(target).expect(target);
        }

        awaitIdle();
        connection.get("/hello/again").expect("/hello/again");
    }

    @Test
    void connectionCloseEndsTheConnectionAfterItsAnswer() throws Exception {
        countBuffers = true;
        start(limits(4, 10));
        RawHttp1 connection = connect().send(head("GET", "/hello/a", "Connection: close") + head("GET", "/hello/b"));

        assertThat(connection.expect(200).headers()).containsEntry("Connection", "close");
        connection.expectEnd();
        assertThat(site.started()).containsExactly("/hello/a");
    }

    @Test
    void theBodyOfAShedRequestIsNeverTakenForARequest() throws Exception {
        options = options.withExemptPaths("/health/*");
        start(limits(1, 0));
        occupy(client, 1);
        String body = head("GET", "/health/in-the-body");

        RawHttp1 connection = connect();
        connection.send(post("/upload", body) + head("GET", "/health/next", "Connection: close"));

        connection.expect(503);
        assertThat(connection.textToEnd()).doesNotContain("in-the-body");
    }

    @Test
    void anUploadIsShedBeforeItsBodyHasEndedAndTheRestIsDiscardedOrItsConnectionCloses() throws Exception {
        countBuffers = true;
        start(limits(1, 0));
        assumeUploadsAreAdmittedByTheirHead();
        occupy(client, 1);

        RawHttp1 connection = connect().send(head("POST", "/upload", "Content-Length: 2000004") + "part");
        RawHttp1.Reply shed = connection.expect(503);

        if (stack == Stack.JETTY) {
            assertThat(shed.headers()).containsEntry("Connection", "close");
        } else {
            connection.send("x".repeat(2_000_000)).get("/hello").expect(503);
            backend.releaseAll();
            awaitIdle();
            connection.send(post("/upload", "a")).expect(Site.checksum(new byte[] {'a'}));
        }
    }

    @Test
    void aShedHeadRequestGetsNoBody() throws Exception {
        start(limits(1, 0));
        occupy(client, 1);

        RawHttp1 connection = connect();
        connection.send(head("HEAD", "/hello", "Connection: close"));

        assertThat(connection.textToEnd()).startsWith("HTTP/1.1 503").endsWith("\r\n\r\n");
    }

    @Test
    void anUploadThatAsksFirstIsToldToContinue() throws Exception {
        start(limits(1, 1));

        RawHttp1 connection = connect();
        connection.send(head("POST", "/upload", "Content-Length: 3", "Expect: 100-continue"));
        connection.expect(100);
        connection.send("abc");

        connection.expect(Site.checksum(new byte[] {'a', 'b', 'c'}));
    }

    private static String[] hellos(int count) {
        return IntStream.range(0, count).mapToObj(i -> "/hello/" + i).toArray(String[]::new);
    }
}

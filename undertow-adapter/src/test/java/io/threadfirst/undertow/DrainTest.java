package io.threadfirst.undertow;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.threadfirst.kit.Protocol;
import io.threadfirst.kit.Uploads;
import io.undertow.Undertow;
import io.undertow.server.HttpHandler;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.xnio.XnioWorker;

/** The stop of a server that was put together from the parts. */
class DrainTest extends UndertowFixture {
    @Tag("slow")
    @RepeatedTest(3)
    void everyUploadIsAnsweredOrRefused() throws Exception {
        pool(200, 1_000);
        HttpHandler gate = ThreadFirstUndertow.gate(pool, exchange -> {
            exchange.getInputStream().transferTo(OutputStream.nullOutputStream());
            echoPath(exchange);
        });
        XnioWorker worker = ThreadFirstUndertow.worker(pool);
        atEnd(worker::shutdown);
        Undertow undertow = builder.setWorker(worker).setHandler(gate).build();
        undertow.start();
        address = (InetSocketAddress) undertow.getListenerInfo().get(0).getAddress();
        Uploads uploads = closeLater(new Uploads(
                Protocol.HTTP2,
                port(),
                Uploads.Plan.once("/upload", 4, 40, 200_000).forEver()));
        until(() -> uploads.ended() >= 160);

        undertow.stop();
        stopDuring(
                uploads,
                () -> assertThat(ThreadFirstUndertow.drain(gate, PATIENCE)).isTrue());
        worker.shutdown();

        until(uploads::isDone);
        assertThat(handled.stream().map(uploads::outcome).distinct()).containsExactly("200");
        assertThat(uploads.tally().keySet()).isSubsetOf("200", "503", Uploads.REFUSED);
    }

    @Test
    void anotherHandlerIsRefused() {
        pool(1, 1);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> ThreadFirstUndertow.drain(this::echoPath, PATIENCE))
                .withMessageEndingWith("must come from ThreadFirstUndertow.gate");
    }
}

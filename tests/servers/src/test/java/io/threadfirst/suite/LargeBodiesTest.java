package io.threadfirst.suite;

import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.Call;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.suite.rig.Rig;
import io.threadfirst.suite.rig.Site;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@OnEveryServer(streaming = true)
class LargeBodiesTest extends Rig {
    private static final byte[] UPLOAD = Site.randomBytes(8 << 20);

    @Test
    void anUploadArrivesWholeAfterWaitingInTheQueue() throws Exception {
        start(limits(1, 1));
        occupy(client, 1);
        Call upload = client.post("/upload", UPLOAD);
        awaitBacklog(1);

        backend.releaseAll();

        assertThat(upload.text()).isEqualTo(Site.checksum(UPLOAD));
    }

    @Test
    void moreUploadsThanThreadsAllArriveWhole() throws Exception {
        start(limits(2, 10));
        byte[] body = Site.randomBytes(1 << 20);

        List<Call> uploads = IntStream.range(0, 8)
                .mapToObj(i -> client.post("/upload/" + i, body))
                .toList();

        uploads.forEach(call -> assertThat(call.text()).isEqualTo(Site.checksum(body)));
    }

    @Test
    void aDownloadArrivesWholeFromAPoolOfOneThread() throws Exception {
        start(limits(1, 0));

        byte[] received = client.get("/download").response().getContent();

        assertThat(Site.checksum(received)).isEqualTo(Site.downloadChecksum());
    }
}

package io.threadfirst.suite;

import static io.threadfirst.kit.Call.statuses;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.Call;
import io.threadfirst.kit.Client;
import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Protocol;
import io.threadfirst.suite.rig.Rig;
import io.threadfirst.suite.rig.Site;
import java.util.List;
import org.eclipse.jetty.http.HttpVersion;
import org.junit.jupiter.api.Test;

@OnEveryServer({Protocol.HTTP1_TLS, Protocol.HTTP2_TLS})
class TlsTest extends Rig {
    @Test
    void bodiesPassBothWaysOnTheAgreedProtocol() throws Exception {
        start(limits(2, 2));
        byte[] body = Site.randomBytes(500_000);

        Call call = client.post("/upload", body);

        assertThat(call.text()).isEqualTo(Site.checksum(body));
        assertThat(call.response().getVersion())
                .isEqualTo(protocol.isHttp2() ? HttpVersion.HTTP_2 : HttpVersion.HTTP_1_1);
    }

    @Test
    void aFullServerStillShakesHandsSoThatItCanShedAndAnswerProbes() throws Exception {
        options = options.withExemptPaths("/health");
        start(limits(1, 1));
        Call running = occupy(client, 1).get(0);
        Call waiting = enqueue(client, "/hello/waiting");

        Client refused = connect(server);
        assertThat(refused.get("/hello").status()).isEqualTo(503);
        assertThat(refused.get("/health").text()).isEqualTo("/health");
        assertThat(connect(server).get("/health").status()).isEqualTo(200);

        backend.releaseAll();
        assertThat(statuses(List.of(running, waiting))).containsOnly(200);
    }
}

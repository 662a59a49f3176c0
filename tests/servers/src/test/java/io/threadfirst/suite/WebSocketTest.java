package io.threadfirst.suite;

import static io.threadfirst.waiting.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.kit.OnEveryServer;
import io.threadfirst.kit.Protocol;
import io.threadfirst.kit.TextSocket;
import io.threadfirst.servers.ServerUnderTest;
import io.threadfirst.suite.rig.Rig;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@OnEveryServer(Protocol.HTTP1)
class WebSocketTest extends Rig {
    @Test
    void messagesComeBackInOrder() throws Exception {
        start(limits(4, 4));
        List<String> messages =
                IntStream.range(0, 300).mapToObj(i -> "message " + i).toList();

        try (TextSocket socket = new TextSocket(port(), ServerUnderTest.ECHO)) {
            messages.forEach(socket::send);

            eventually(() -> assertThat(socket.received()).isEqualTo(messages));
        }
    }

    @Test
    void anOpenSocketHoldsNoThreadOrQueueSlot() throws Exception {
        start(limits(1, 1));

        try (TextSocket socket = new TextSocket(port(), ServerUnderTest.ECHO)) {
            assertFullCapacity();

            socket.send("still here");
            eventually(() -> assertThat(socket.received()).containsExactly("still here"));
        }
    }
}

package io.threadfirst.jetty;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.threadfirst.kit.TextSocket;
import java.net.http.WebSocketHandshakeException;
import org.eclipse.jetty.server.handler.ContextHandler;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.server.WebSocketUpgradeHandler;
import org.junit.jupiter.api.Test;

class WebSocketTest extends JettyFixture {
    /** Sends the name of the thread on which each event arrives. */
    public static final class Reporter implements Session.Listener.AutoDemanding {
        private Session session;

        @Override
        public void onWebSocketOpen(Session opened) {
            session = opened;
            onWebSocketText("");
        }

        @Override
        public void onWebSocketText(String text) {
            session.sendText(onSelector() ? "selector" : threadName(), Callback.NOOP);
        }
    }

    private void serveSockets(int queueCapacity) throws Exception {
        ContextHandler context = new ContextHandler("/");
        server = ThreadFirstJetty.server(pool(1, queueCapacity), context);
        WebSocketUpgradeHandler upgrade = WebSocketUpgradeHandler.from(
                server, context, sockets -> sockets.addMapping("/ws", (request, response, callback) -> new Reporter()));
        upgrade.setHandler(app());
        context.setHandler(upgrade);
        start(server);
    }

    @Test
    void messagesFlowWhileThePoolIsFullAndNewUpgradesAreShed() throws Exception {
        serveSockets(0);
        TextSocket socket = closeLater(new TextSocket(port(), "/ws"));
        socket.next();
        awaitIdle();
        hold(1);

        socket.send("hello");

        assertThat(socket.next()).matches(SIDE_LANE);
        assertThatThrownBy(() -> new TextSocket(port(), "/ws").close())
                .cause()
                .cause()
                .isInstanceOfSatisfying(
                        WebSocketHandshakeException.class,
                        refused ->
                                assertThat(refused.getResponse().statusCode()).isEqualTo(503));
    }

    @Test
    void aSocketIsNeverOpenedOnTheSelector() throws Exception {
        serveSockets(10);

        for (int i = 0; i < 100; i++) {
            try (TextSocket socket = new TextSocket(port(), "/ws")) {
                assertThat(socket.next()).matches(WORKER + "|" + SIDE_LANE);
            }
        }
    }
}

package io.threadfirst.servers;

import io.threadfirst.jetty.ThreadFirstJetty;
import io.threadfirst.kit.Tls;
import io.threadfirst.loadkit.Loopback;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.eclipse.jetty.alpn.server.ALPNServerConnectionFactory;
import org.eclipse.jetty.http2.server.HTTP2ServerConnectionFactory;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.api.annotations.OnWebSocketMessage;
import org.eclipse.jetty.websocket.api.annotations.WebSocket;
import org.eclipse.jetty.websocket.server.WebSocketUpgradeHandler;

/** Public because Jetty calls {@link Echo} by reflection. */
public final class JettyUnderTest implements ServerUnderTest {
    private final Queue<String> accessLog = new ConcurrentLinkedQueue<>();
    private final Server server;
    private final ServerConnector connector;

    JettyUnderTest(Setup setup) {
        // The upgrade handler needs the server, which needs its handler first.
        Handler.Wrapper slot = new Handler.Wrapper();
        server = ThreadFirstJetty.server(setup.pool(), slot, setup.options());
        WebSocketUpgradeHandler upgrade = WebSocketUpgradeHandler.from(server);
        upgrade.getServerWebSocketContainer().addMapping(ECHO, (request, response, callback) -> new Echo());
        upgrade.setHandler(new ApplicationHandler(setup.application()));
        slot.setHandler(upgrade);
        if (setup.logFolder() != null) {
            server.setRequestLog(
                    (request, response) -> accessLog.add(request.getHttpURI().getPath()));
        }
        connector = setup.secure()
                ? Loopback.jetty(server, setup.ioThreads(), secureProtocols())
                : Loopback.jetty(server, setup.ioThreads());
    }

    private static ConnectionFactory[] secureProtocols() {
        HttpConfiguration http = new HttpConfiguration();
        http.addCustomizer(new SecureRequestCustomizer(false));
        SslContextFactory.Server tls = new SslContextFactory.Server();
        tls.setSslContext(Tls.CONTEXT);
        ALPNServerConnectionFactory alpn = new ALPNServerConnectionFactory();
        alpn.setDefaultProtocol("http/1.1");
        return new ConnectionFactory[] {
            new SslConnectionFactory(tls, alpn.getProtocol()),
            alpn,
            new HTTP2ServerConnectionFactory(http),
            new HttpConnectionFactory(http)
        };
    }

    /** Replaces the idle timeout of one second that Jetty gives its connections during a stop. */
    public void setShutdownIdleTimeout(Duration timeout) {
        connector.setShutdownIdleTimeout(timeout.toMillis());
    }

    @Override
    public void start() throws Exception {
        server.start();
    }

    @Override
    public void stop() throws Exception {
        server.stop();
    }

    @Override
    public int port() {
        return connector.getLocalPort();
    }

    @Override
    public long connectionsOpen() {
        return connector.getConnectedEndPoints().size();
    }

    @Override
    public List<String> accessLog() {
        return List.copyOf(accessLog);
    }

    private static final class ApplicationHandler extends Handler.Abstract {
        private final Application application;

        ApplicationHandler(Application application) {
            this.application = application;
        }

        @Override
        public boolean handle(Request request, Response response, Callback callback) throws Exception {
            byte[] body = application.handle(request.getHttpURI().getPathQuery(), Request.asInputStream(request));
            Content.Sink.write(response, true, ByteBuffer.wrap(body));
            callback.succeeded();
            return true;
        }
    }

    @WebSocket
    public static final class Echo {
        @OnWebSocketMessage
        public void onText(Session session, String message) {
            session.sendText(message, org.eclipse.jetty.websocket.api.Callback.NOOP);
        }
    }
}

package io.threadfirst.examples;

import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.jetty.ThreadFirstJetty;
import java.net.InetSocketAddress;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.http2.server.HTTP2CServerConnectionFactory;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;

/** Jetty on a thread-first pool, with HTTP/1.1 and cleartext HTTP/2. */
final class JettyExample {
    private JettyExample() {}

    static RunningServer start(ThreadFirstExecutor pool, InetSocketAddress address, Application application)
            throws Exception {
        Server server = ThreadFirstJetty.server(pool, handler(application), Routes.GATE);
        HttpConfiguration http = new HttpConfiguration();
        ServerConnector connector =
                new ServerConnector(server, new HttpConnectionFactory(http), new HTTP2CServerConnectionFactory(http));
        connector.setHost(address.getAddress().getHostAddress());
        connector.setPort(address.getPort());
        // The default of 50 drops connections that arrive in a burst.
        connector.setAcceptQueueSize(1_000);
        server.addConnector(connector);
        server.start();
        return new RunningServer(new InetSocketAddress(address.getAddress(), connector.getLocalPort()), server::stop);
    }

    /** An ordinary Jetty handler. It runs on the pool, so it may block. */
    private static Handler handler(Application application) {
        return new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) throws Exception {
                HttpURI uri = request.getHttpURI();
                Reply reply = application.answer(uri.getPath(), uri.getQuery(), Request.asInputStream(request));
                response.setStatus(reply.status());
                response.getHeaders().put(HttpHeader.CONTENT_TYPE, reply.contentType());
                Content.Sink.write(response, true, reply.body(), callback);
                return true;
            }
        };
    }
}

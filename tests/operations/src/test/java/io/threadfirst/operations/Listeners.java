package io.threadfirst.operations;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.threadfirst.GateOptions;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.jetty.ThreadFirstJetty;
import io.threadfirst.loadkit.Flavour;
import io.threadfirst.loadkit.Loopback;
import io.threadfirst.netty.BlockingHttpHandler;
import io.threadfirst.netty.ThreadFirstNetty;
import io.threadfirst.undertow.ThreadFirstUndertow;
import io.undertow.Undertow;
import io.undertow.server.HttpHandler;
import io.undertow.util.HttpString;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/** Starts each server on a given port, with its adapter's one-call install. Closing is the documented graceful stop. */
final class Listeners {
    static final String HEALTH = "/health";

    private static final GateOptions OPTIONS = GateOptions.defaults().withExemptPaths(HEALTH);

    record Answer(int status, Map<String, String> headers, String body) {}

    interface Application {
        Answer handle(String path, byte[] body) throws Exception;
    }

    private Listeners() {}

    static AutoCloseable start(Flavour flavour, int port, ThreadFirstExecutor pool, Application application)
            throws Exception {
        return switch (flavour) {
            case JETTY -> jetty(port, pool, application);
            case UNDERTOW -> undertow(port, pool, application);
            case NETTY -> netty(port, pool, application);
        };
    }

    private static AutoCloseable jetty(int port, ThreadFirstExecutor pool, Application application) throws Exception {
        Handler handler = new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) throws Exception {
                Answer answer = application.handle(
                        request.getHttpURI().getPath(),
                        Request.asInputStream(request).readAllBytes());
                response.setStatus(answer.status());
                answer.headers().forEach(response.getHeaders()::put);
                Content.Sink.write(response, true, answer.body(), callback);
                return true;
            }
        };
        Server server = ThreadFirstJetty.server(pool, handler, OPTIONS);
        Loopback.jetty(server, -1).setPort(port);
        server.start();
        return server::stop;
    }

    private static AutoCloseable undertow(int port, ThreadFirstExecutor pool, Application application) {
        HttpHandler handler = exchange -> {
            Answer answer = application.handle(
                    exchange.getRequestPath(), exchange.getInputStream().readAllBytes());
            exchange.setStatusCode(answer.status());
            answer.headers()
                    .forEach((name, value) -> exchange.getResponseHeaders().put(new HttpString(name), value));
            exchange.getResponseSender().send(answer.body());
        };
        return ThreadFirstUndertow.server(pool, Undertow.builder().addHttpListener(port, Ports.HOST), handler, OPTIONS)
                .start();
    }

    @SuppressWarnings("deprecation") // 4.2 deprecates NioEventLoopGroup, and 4.1 lacks its replacement
    private static AutoCloseable netty(int port, ThreadFirstExecutor pool, Application application) throws Exception {
        BlockingHttpHandler handler = (channel, request) -> {
            Answer answer = application.handle(request.uri(), ByteBufUtil.getBytes(request.content()));
            FullHttpResponse response = new DefaultFullHttpResponse(
                    HttpVersion.HTTP_1_1,
                    HttpResponseStatus.valueOf(answer.status()),
                    Unpooled.copiedBuffer(answer.body(), UTF_8));
            answer.headers().forEach(response.headers()::set);
            return response;
        };
        EventLoopGroup loops = new NioEventLoopGroup(1);
        Channel server = new ServerBootstrap()
                .group(loops)
                .channel(NioServerSocketChannel.class)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        ThreadFirstNetty.addHttp(channel.pipeline(), pool, handler, OPTIONS);
                    }
                })
                .bind(Ports.HOST, port)
                .sync()
                .channel();
        return () -> {
            ThreadFirstNetty.shutdownGracefully(server, PATIENCE).get();
            loops.shutdownGracefully(0, 5, TimeUnit.SECONDS).get();
        };
    }
}

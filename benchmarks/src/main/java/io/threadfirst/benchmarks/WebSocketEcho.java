package io.threadfirst.benchmarks;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.websocketx.TextWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import io.netty.util.concurrent.EventExecutorGroup;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.loadkit.Extra;
import io.threadfirst.netty.ThreadFirstNetty;
import io.undertow.Handlers;
import io.undertow.server.HttpHandler;
import io.undertow.websockets.core.AbstractReceiveListener;
import io.undertow.websockets.core.BufferedTextMessage;
import io.undertow.websockets.core.WebSocketChannel;
import io.undertow.websockets.core.WebSockets;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.websocket.api.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.api.annotations.OnWebSocketMessage;
import org.eclipse.jetty.websocket.api.annotations.WebSocket;
import org.eclipse.jetty.websocket.server.WebSocketUpgradeHandler;
import org.jspecify.annotations.Nullable;

/** Echoes text messages from a thread that may block. It is public because Jetty calls it by reflection. */
public final class WebSocketEcho implements Extra {
    static final String PATH = "/echo";

    WebSocketEcho() {}

    @Override
    public void jetty(Server server, Handler.Singleton parent) {
        WebSocketUpgradeHandler upgrade = WebSocketUpgradeHandler.from(server);
        upgrade.getServerWebSocketContainer().addMapping(PATH, (request, response, callback) -> new JettyEndpoint());
        parent.insertHandler(upgrade);
    }

    /** Jetty takes an endpoint to be blocking unless it is told otherwise. */
    @WebSocket
    public static final class JettyEndpoint {
        JettyEndpoint() {}

        /** Sends the message back. */
        @OnWebSocketMessage
        public void onText(Session session, String text) {
            session.sendText(text, Callback.NOOP);
        }
    }

    @Override
    public HttpHandler undertow(HttpHandler handler) {
        return Handlers.websocket(
                (exchange, channel) -> {
                    channel.getReceiveSetter().set(new AbstractReceiveListener() {
                        @Override
                        protected void onFullTextMessage(WebSocketChannel from, BufferedTextMessage message) {
                            String text = message.getData();
                            from.getWorker().execute(() -> WebSockets.sendText(text, from, null));
                        }
                    });
                    channel.resumeReceives();
                },
                handler);
    }

    @Override
    @SuppressWarnings("deprecation") // Netty 4.2 deprecates adding a handler with a group.
    public void netty(
            ChannelPipeline pipeline,
            Runnable addHttpHandler,
            @Nullable ThreadFirstExecutor pool,
            @Nullable EventExecutorGroup stock) {
        pipeline.addLast(new WebSocketServerProtocolHandler(PATH));
        addHttpHandler.run();
        if (pool != null) {
            pipeline.addLast(ThreadFirstNetty.offload(pool, TextWebSocketFrame.class, WebSocketEcho::echo));
            return;
        }
        pipeline.addLast(stock, new SimpleChannelInboundHandler<TextWebSocketFrame>() {
            @Override
            protected void channelRead0(ChannelHandlerContext context, TextWebSocketFrame frame) {
                echo(context, frame);
            }
        });
    }

    private static void echo(ChannelHandlerContext context, TextWebSocketFrame frame) {
        var unused = context.writeAndFlush(new TextWebSocketFrame(frame.text()));
    }
}

package io.threadfirst.kit;

import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;

/** One HTTP/1.1 connection of {@link Uploads}. Like a blocking client, it fails if it cannot write its whole request. */
final class Http1Uploader extends SimpleChannelInboundHandler<HttpObject> {
    private final Uploads uploads;
    private int sent;
    private String target;
    private HttpResponse response;

    Http1Uploader(Uploads uploads) {
        this.uploads = uploads;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        context.pipeline().addFirst(new HttpResponseDecoder());
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        send(context);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // if the head fails, so does the body
    private void send(ChannelHandlerContext context) {
        String sending = uploads.nextTarget();
        target = sending;
        sent++;
        context.channel().config().setAutoRead(false);
        String head = RawHttp1.head(
                "POST", target, "Content-Length: " + uploads.plan().bytes());
        context.write(ByteBufUtil.writeAscii(context.alloc(), head), context.voidPromise());
        context.writeAndFlush(uploads.body()).addListener(written -> {
            if (written.isSuccess()) {
                context.channel().config().setAutoRead(true);
            } else {
                uploads.record(sending, "could not be sent");
            }
        });
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
        if (message instanceof HttpResponse head) {
            response = head;
        }
        if (message instanceof LastHttpContent && message.decoderResult().isSuccess()) {
            uploads.record(target, response.status().codeAsText().toString());
            if (HttpUtil.isKeepAlive(response) && sent < uploads.plan().requests()) {
                send(context);
            } else {
                context.channel().unsafe().close(context.voidPromise());
            }
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        context.channel().unsafe().close(context.voidPromise());
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        uploads.record(target, "closed without an answer");
    }
}

package io.threadfirst.netty.internal.http1;

import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.netty.handler.codec.http.HttpServerCodec;
import io.threadfirst.netty.internal.channel.Inbox;
import io.threadfirst.netty.internal.connection.Connection;
import io.threadfirst.netty.internal.connection.WriteStall;
import java.util.Map;

/** Adds what an HTTP/1.x connection needs ahead of its handlers: a codec, if it has none, and the sequencer. */
public final class Http1Pipeline {
    private Http1Pipeline() {}

    public static void prepare(
            ChannelPipeline pipeline, Connection connection, Inbox inbox, WriteStall stall, Runnable beforeBody) {
        String codec = codec(pipeline);
        boolean strictDecoder = pipeline.get(RequestFraming.StrictDecoder.class) != null;
        pipeline.addAfter(
                codec,
                "threadfirst-sequencer",
                new Http1Sequencer(connection, inbox, stall, beforeBody, strictDecoder));
    }

    /** Returns the name of the last part of the codec, after adding one if there is none. */
    private static String codec(ChannelPipeline pipeline) {
        String name = null;
        for (Map.Entry<String, ChannelHandler> entry : pipeline) {
            ChannelHandler handler = entry.getValue();
            if (handler instanceof HttpServerCodec
                    || handler instanceof HttpRequestDecoder
                    || handler instanceof HttpResponseEncoder) {
                name = entry.getKey();
            }
        }
        if (name == null) {
            // Not HttpServerCodec, which fails when one read brings more than 128 pipelined requests.
            name = "threadfirst-encoder";
            pipeline.addLast("threadfirst-decoder", new RequestFraming.StrictDecoder())
                    .addLast(name, new HttpResponseEncoder());
        }
        return name;
    }
}

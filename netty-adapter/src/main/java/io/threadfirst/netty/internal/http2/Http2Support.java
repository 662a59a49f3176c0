package io.threadfirst.netty.internal.http2;

import io.netty.channel.Channel;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2StreamChannel;

/**
 * Tells whether a channel speaks HTTP/2. Only this class of its package works without {@code netty-codec-http2}, so use
 * the others only after it has said yes.
 */
public final class Http2Support {
    private static final boolean PRESENT = findCodec();

    private Http2Support() {}

    public static boolean isStream(Channel channel) {
        return PRESENT && channel instanceof Http2StreamChannel;
    }

    public static boolean hasFrameCodec(ChannelPipeline pipeline) {
        return PRESENT && pipeline.get(Http2FrameCodec.class) != null;
    }

    private static boolean findCodec() {
        try {
            Class<?> stream = Class.forName(
                    "io.netty.handler.codec.http2.Http2StreamChannel", false, Http2Support.class.getClassLoader());
            return Http2Support.class.getModule().canRead(stream.getModule());
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}

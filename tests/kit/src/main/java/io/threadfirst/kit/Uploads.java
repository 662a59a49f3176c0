package io.threadfirst.kit;

import static io.threadfirst.waiting.Eventually.resultOf;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.threadfirst.waiting.Eventually;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Many POSTs at once, in cleartext, and what became of each. The clients are the least forgiving of the ordinary ones: on
 * HTTP/1.1 they read nothing until the body is sent, and on HTTP/2 they send on until the stream is reset.
 */
public final class Uploads implements AutoCloseable {
    /** The outcome of a request that the server said it had not taken, so that a client retries it. */
    public static final String REFUSED = "refused";

    /**
     * What is sent.
     *
     * @param streams how many requests each HTTP/2 connection has open, if the server allows that many
     * @param requests how many each connection sends, unless the server ends it first
     * @param sentBytes less than {@code bytes} for uploads that fall silent
     * @param frameBytes how much an HTTP/2 stream sends before the next one has its turn
     */
    public record Plan(
            String path, int connections, int streams, int requests, int bytes, int sentBytes, int frameBytes) {
        private static final int FULL_FRAME_BYTES = 16_384;
        private static final int SMALL_FRAME_BYTES = 1_024;

        /** Returns a plan in which each connection sends its requests all at once. */
        public static Plan once(String path, int connections, int streams, int bytes) {
            return new Plan(path, connections, streams, streams, bytes, bytes, FULL_FRAME_BYTES);
        }

        public Plan silentHalfway() {
            return new Plan(path, connections, streams, requests, bytes, bytes / 2, frameBytes);
        }

        public Plan forEver() {
            return new Plan(path, connections, streams, Integer.MAX_VALUE, bytes, sentBytes, frameBytes);
        }

        /** A small frame can pin a whole buffer of the server's. Both sides then take many times the CPU. */
        public Plan withSmallFrames() {
            return new Plan(path, connections, streams, requests, bytes, sentBytes, SMALL_FRAME_BYTES);
        }
    }

    @SuppressWarnings("deprecation") // 4.2 deprecates NioEventLoopGroup, and 4.1 lacks its replacement
    private final EventLoopGroup loop =
            new io.netty.channel.nio.NioEventLoopGroup(1, new DefaultThreadFactory("client", true));

    private final Plan plan;
    private final ByteBuf body;
    private final Map<String, String> outcomes = new ConcurrentHashMap<>();
    private final AtomicInteger sent = new AtomicInteger();
    private final AtomicInteger open = new AtomicInteger();
    private volatile boolean heldBack;

    /** Returns once every connection is made. Each request's target is the plan's path, a slash and a number. */
    public Uploads(Protocol protocol, int port, Plan plan) {
        this.plan = plan;
        this.body = Unpooled.unreleasableBuffer(Unpooled.wrappedBuffer(ByteBuffer.allocateDirect(plan.sentBytes())));
        // All at once: awaiting each in turn would queue it behind the traffic of the earlier connections.
        List<ChannelFuture> connects = new ArrayList<>();
        for (int i = 0; i < plan.connections(); i++) {
            ChannelHandler sender = protocol.isHttp2() ? new Http2Uploader(this) : new Http1Uploader(this);
            open.incrementAndGet();
            ChannelFuture connect = new Bootstrap()
                    .group(loop)
                    .channel(NioSocketChannel.class)
                    .option(ChannelOption.SO_SNDBUF, 64 * 1024)
                    .handler(sender)
                    .connect(InetAddress.getLoopbackAddress(), port);
            connect.channel().closeFuture().addListener(closed -> open.decrementAndGet());
            connects.add(connect);
        }
        connects.forEach(Eventually::resultOf);
    }

    Plan plan() {
        return plan;
    }

    ByteBuf body() {
        return body.duplicate();
    }

    String nextTarget() {
        return plan.path() + "/" + sent.getAndIncrement();
    }

    /** The first outcome of a request stands. */
    void record(String target, String outcome) {
        outcomes.putIfAbsent(target, outcome);
    }

    void heldBack() {
        heldBack = true;
    }

    /** Returns whether a connection has had to wait because of the server's limit on streams. */
    public boolean isHeldBack() {
        return heldBack;
    }

    void awaitEventLoopIteration() {
        resultOf(loop.submit(() -> {}));
    }

    /** Returns how many requests have an outcome. */
    public int ended() {
        return outcomes.size();
    }

    /** Returns whether every connection has closed, and every request that was sent has an outcome. */
    public boolean isDone() {
        return open.get() == 0 && ended() == sent.get();
    }

    /** Returns a request's status once its whole answer has come, or {@link #REFUSED}, or how it was lost. */
    public String outcome(String target) {
        return outcomes.get(target);
    }

    /** Returns how many requests have had each outcome. */
    public Map<String, Long> tally() {
        return outcomes.values().stream().collect(groupingBy(outcome -> outcome, TreeMap::new, counting()));
    }

    @Override
    public void close() {
        resultOf(loop.shutdownGracefully(0, 1, TimeUnit.SECONDS));
    }
}

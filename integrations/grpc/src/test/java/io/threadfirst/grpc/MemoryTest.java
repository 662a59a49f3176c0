package io.threadfirst.grpc;

import static io.grpc.Status.Code.OK;
import static io.grpc.Status.Code.UNAVAILABLE;
import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.awaitCount;
import static io.threadfirst.waiting.Eventually.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.grpc.CallOptions;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerBuilder;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ServerCalls;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.netty.handler.codec.http2.Http2StreamChannelBootstrap;
import io.threadfirst.GateOptions;
import io.threadfirst.ShedReason;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.kit.JdkTool;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryTest extends GrpcFixture {
    private static final MethodDescriptor<String, String> RELEASE =
            Echo.method("Test/Release", MethodDescriptor.MethodType.UNARY);

    /** With one thread the calls wait for it. With 200, each has started by the time that its message arrives. */
    @Tag("slow")
    @ParameterizedTest
    @CsvSource({"SHADED_NETTY, 1", "NETTY, 200"})
    void largeCallsThatWouldNotFitIn256MbAreServedOrShed(String transport, String threads, @TempDir Path folder)
            throws Exception {
        String classPath = System.getProperty("java.class.path");
        JdkTool jvm = closeLater(
                new JdkTool(folder, "java", "-Xmx256m", "-cp", classPath, Capped.class.getName(), transport, threads));

        jvm.awaitOutput("listening");
        int port = Integer.parseInt(jvm.output().replaceAll("(?s).*port (\\d+) listening.*", "$1"));
        connect(NettyChannelBuilder.forAddress("127.0.0.1", port).usePlaintext());
        assertThat(call(Echo.FAST, "").end()).isEqualTo(OK);
        Replies first = call("first");
        String large = "x".repeat(3_000_000);

        List<Replies> calls = Stream.generate(() -> call(large)).limit(140).toList();

        // The budget has room for no more than 16.
        until(() -> calls.stream().filter(Replies::hasEnded).count() >= 140 - 16);
        assertThat(call(RELEASE, "").end()).isEqualTo(OK);
        assertThat(first.end()).isEqualTo(OK);
        assertThat(calls).extracting(Replies::end).containsOnly(OK, UNAVAILABLE);
        long shed = calls.stream().filter(call -> call.end() != OK).count();
        assertThat(jvm.exitCode()).isZero();
        assertThat(jvm.output()).contains("MEMORY " + shed + ", holding 0").doesNotContain("OutOf");
    }

    @Test
    void largeCallsThatFitAreAllServed() throws IOException {
        pool = limits(8, 10).maxBufferedBytes(64 << 20).build();
        start(Transport.SHADED_NETTY.server());
        String large = "x".repeat(3_000_000);

        List<Replies> calls = Stream.generate(() -> call(large)).limit(8).toList();

        awaitCount("started calls", echo.started::size, 8);
        assertThat(pool.stats().bufferedBytes()).isEqualTo(8 * 3_000_000);
        echo.backend.release(8);
        assertThat(calls).extracting(Replies::end).containsOnly(OK);
    }

    @Test
    void aLargeCallThatIsShedLeavesNoStreamOpen() throws Exception {
        pool(1, 0);
        start(Transport.SHADED_NETTY.server());
        fillThreads();

        assertThat(call("x".repeat(4_000_000)).end()).isEqualTo(UNAVAILABLE);

        assertThat(server.shutdown().awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS))
                .isTrue();
    }

    @Test
    @SuppressWarnings("FutureReturnValueIgnored") // the channel only encodes, into its outbound queue
    void aClientThatFallsSilentInItsMessageIsCutOff() throws IOException {
        // The queue is for a batch of the call's events that comes just as the first ends.
        pool(1, 1);
        start(Transport.SHADED_NETTY.server(), GateOptions.defaults().withClientTimeout(Duration.ofMillis(200)));
        Http2Headers headers = new DefaultHttp2Headers()
                .method("POST")
                .scheme("http")
                .authority("localhost")
                .path("/" + Echo.SLOW.getFullMethodName())
                .add("content-type", "application/grpc")
                .add("te", "trailers");
        EmbeddedChannel client = new EmbeddedChannel(
                Http2FrameCodecBuilder.forClient().build(),
                new Http2MultiplexHandler(new ChannelInboundHandlerAdapter()));
        Http2StreamChannel stream = new Http2StreamChannelBootstrap(client)
                .open()
                .syncUninterruptibly()
                .getNow();
        stream.write(new DefaultHttp2HeadersFrame(headers));
        // The first three bytes of a hundred.
        stream.writeAndFlush(new DefaultHttp2DataFrame(Unpooled.wrappedBuffer(new byte[] {0, 0, 0, 0, 100, 1, 2, 3})));

        Socket socket = closeLater(new Socket(InetAddress.getLoopbackAddress(), port()));
        for (ByteBuf frame; (frame = client.readOutbound()) != null; frame.release()) {
            socket.getOutputStream().write(ByteBufUtil.getBytes(frame));
        }

        advanceUntilClientTimeouts(1);
        awaitEmpty();
        assertThat(pool.stats().shed()).isZero();
    }

    @Test
    void streamsThatWaitReserveTheirWindows() throws IOException {
        pool = limits(1, 200).maxBufferedBytes(8 << 20).build();
        start(Transport.SHADED_NETTY.server());
        fillThreads();

        for (int i = 0; i < 10; i++) {
            open(Echo.CHAT, CallOptions.DEFAULT, new Replies());
        }

        awaitCount("shed", () -> pool.stats().shed(ShedReason.MEMORY), 4);
        assertThat(pool.stats().bufferedBytes()).isEqualTo(6 << 20);
    }

    /** The server in the small JVM. It stops once it has been told to release its calls. */
    static final class Capped {
        private Capped() {}

        public static void main(String[] args) throws Exception {
            ThreadFirstExecutor pool =
                    realTimeLimits(Integer.parseInt(args[1]), 1_000).build();
            Echo echo = new Echo();
            CountDownLatch released = new CountDownLatch(1);
            ServerBuilder<?> builder = Transport.valueOf(args[0])
                    .server()
                    .addService(echo.service())
                    .addService(ServerServiceDefinition.builder("Test")
                            .addMethod(RELEASE, ServerCalls.asyncUnaryCall((request, replies) -> {
                                Echo.fast(request, replies);
                                released.countDown();
                            }))
                            .build());
            GateOptions options = GateOptions.defaults().withExemptPaths("/Test/Release");
            Server server =
                    ThreadFirstGrpc.install(pool, builder, options).build().start();
            System.out.println("port " + server.getPort() + " listening");
            released.await();
            echo.backend.release(1_000);

            server.shutdown().awaitTermination();
            pool.close();
            System.out.printf(
                    "MEMORY %d, holding %d%n",
                    pool.stats().shed(ShedReason.MEMORY), pool.stats().bufferedBytes());
        }
    }
}

package io.threadfirst.suite.rig;

import static io.threadfirst.waiting.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.threadfirst.GateOptions;
import io.threadfirst.PoolStats;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.kit.JdkTool;
import io.threadfirst.kit.Stack;
import io.threadfirst.servers.ServerUnderTest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A server with default settings, in a JVM of its own with 256 MB of heap and of direct memory.
 *
 * <p>{@code /upload} reads its body, and {@code /stall} does so once {@code /release} has been called. {@code /held} tells
 * what the pool holds. Those last two are exempt.
 */
public final class CappedServer implements AutoCloseable {
    private static final Pattern PORT = Pattern.compile("listening on (\\d+)\\R");

    private final JdkTool jvm;
    private int port;

    public CappedServer(Path folder, Stack stack) throws IOException {
        jvm = new JdkTool(
                folder,
                "java",
                "-Xmx256m",
                "-XX:MaxDirectMemorySize=256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-cp",
                System.getProperty("java.class.path"),
                CappedServer.class.getName(),
                stack.name());
        eventually(() -> {
            Matcher line = PORT.matcher(jvm.output());
            assertThat(line.find()).as(jvm.output()).isTrue();
            port = Integer.parseInt(line.group(1));
        });
    }

    public int port() {
        return port;
    }

    /** Ends the JVM, which must not have run out of memory. */
    @Override
    public void close() throws IOException {
        jvm.close();
        assertThat(jvm.output()
                        .lines()
                        .filter(line -> line.matches(".*(OutOf\\w*Memory|LEAK).*"))
                        .limit(3))
                .isEmpty();
    }

    public static void main(String[] args) throws Exception {
        ThreadFirstExecutor pool = ThreadFirstExecutor.builder("capped").build();
        CountDownLatch stall = new CountDownLatch(1);
        GateOptions options = GateOptions.defaults().withExemptPaths("/release", "/held");
        ServerUnderTest server = ServerUnderTest.create(
                Stack.valueOf(args[0]),
                new ServerUnderTest.Setup(
                        pool, (target, body) -> answer(pool, stall, target, body), options, false, 2, null, false));
        server.start();
        System.out.println("listening on " + server.port());
        // Ends with the test's JVM, whatever becomes of that.
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }

    private static byte[] answer(ThreadFirstExecutor pool, CountDownLatch stall, String target, InputStream body)
            throws InterruptedException, IOException {
        if (target.equals("/held")) {
            PoolStats stats = pool.stats();
            return "%d requests, %d of %d MB"
                    .formatted(
                            stats.busy() + stats.backlog(),
                            (long) Math.ceil(stats.bufferedBytes() / 1048576.0),
                            Math.round(stats.maxBufferedBytes() / 8388608.0) * 8)
                    .getBytes(UTF_8);
        } else if (target.equals("/release")) {
            stall.countDown();
        } else if (target.startsWith("/stall")) {
            stall.await();
        }
        return Long.toString(body.transferTo(OutputStream.nullOutputStream())).getBytes(UTF_8);
    }
}

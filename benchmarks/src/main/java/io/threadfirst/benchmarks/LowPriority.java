package io.threadfirst.benchmarks;

import io.threadfirst.loadkit.TestServer;
import io.threadfirst.loadkit.Together;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * Keeps a server that fills the cores from starving its clients, who would really be on other machines. On Linux a
 * thread has its own priority and hands it to those that it starts, so the server's threads stay level with each other.
 */
final class LowPriority {
    private static final Path THIS_THREAD = Path.of("/proc/thread-self");

    private LowPriority() {}

    static TestServer.Factory of(TestServer.Factory factory) {
        return work -> {
            Callable<TestServer> start = () -> {
                lowerThisThread();
                return factory.start(work);
            };
            // On a thread of its own, since a priority cannot be raised again.
            return Together.run(List.of(start)).get(0);
        };
    }

    private static void lowerThisThread() throws IOException, InterruptedException {
        if (Files.exists(THIS_THREAD)) {
            String id = String.valueOf(Files.readSymbolicLink(THIS_THREAD).getFileName());
            if (new ProcessBuilder("renice", "-n", "19", "-p", id).start().waitFor() != 0) {
                throw new IOException("renice could not lower the server's priority");
            }
        }
    }
}

package io.threadfirst.undertow;

import io.undertow.Undertow;
import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.xnio.XnioIoThread;
import org.xnio.XnioWorker;
import org.xnio.channels.AcceptingChannel;

/** Prepares a server's listeners for closing. */
final class Listeners {
    private static final Field CHANNELS = NonPublicMembers.field(Undertow.class, "channels");
    private static final int HAND_OVER_SECONDS = 1;

    private Listeners() {}

    /**
     * Stops accepting, and lets the I/O threads take up the connections that are on their way to them. Once a listener is
     * closed, XNIO would log an error for each of those.
     */
    static void stopAccepting(Undertow undertow, XnioWorker worker) throws InterruptedException {
        if (!(NonPublicMembers.get(CHANNELS, undertow) instanceof List<?> channels)) {
            return;
        }
        CountDownLatch caughtUp = new CountDownLatch(worker.getIoThreadCount());
        try {
            channels.forEach(channel -> ((AcceptingChannel<?>) channel).suspendAccepts());
            for (int i = 0; i < worker.getIoThreadCount(); i++) {
                XnioIoThread thread = worker.getIoThread(i);
                // Twice, because a task that takes up a connection queues another.
                thread.execute(() -> thread.execute(caughtUp::countDown));
            }
        } catch (RejectedExecutionException stopped) {
            return;
        }
        @SuppressWarnings("unused") // if it times out, closing is only noisy
        boolean inTime = caughtUp.await(HAND_OVER_SECONDS, TimeUnit.SECONDS);
    }
}

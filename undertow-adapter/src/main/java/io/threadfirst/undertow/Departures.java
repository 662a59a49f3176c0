package io.threadfirst.undertow;

import java.io.IOException;
import java.nio.channels.Selector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.xnio.XnioIoThread;

/**
 * One I/O thread's HTTP/1 requests that may be waiting. Undertow does not read from their connections, so it never sees a
 * client leave; this looks in on them. A request that starts at once costs a place in a list, and no lock.
 */
final class Departures {
    private static final long ROUND_MILLIS = 100;
    private static final ThreadLocal<Departures> OF_THREAD = ThreadLocal.withInitial(Departures::new);

    private final Deque<GatedExchange> requests = new ArrayDeque<>();
    private boolean scheduled;

    private Departures() {}

    static void watch(GatedExchange request, XnioIoThread thread) {
        try {
            if (thread.equals(Thread.currentThread())) {
                OF_THREAD.get().add(request, thread);
            } else {
                thread.execute(() -> watch(request, thread));
            }
        } catch (RejectedExecutionException stopped) {
            // The connection is being closed anyway.
        }
    }

    private void add(GatedExchange request, XnioIoThread thread) {
        // Requests mostly start in order, so this keeps the list short between rounds.
        while (!requests.isEmpty() && !requests.getFirst().isWaiting()) {
            requests.removeFirst();
        }
        requests.addLast(request);
        if (!scheduled) {
            schedule(thread);
        }
    }

    private void schedule(XnioIoThread thread) {
        thread.executeAfter(() -> round(thread), ROUND_MILLIS, TimeUnit.MILLISECONDS);
        scheduled = true;
    }

    private void round(XnioIoThread thread) {
        scheduled = false;
        requests.removeIf(request -> !request.isWaiting());
        if (requests.isEmpty() || thread.getWorker().isShutdown()) {
            return;
        }
        schedule(thread);
        // A selector tells that a socket has something to say without taking it, which matters under TLS.
        try (Selector readable = Selector.open()) {
            for (GatedExchange request : requests) {
                DepartureCheck check = request.departureCheck();
                if (check != null) {
                    check.registerIfDue(readable, request);
                }
            }
            // Each call returns a batch.
            while (readable.selectNow(key -> {
                        key.cancel();
                        ((GatedExchange) key.attachment()).abandonIfClientLeft();
                    })
                    > 0) {}
        } catch (IOException outOfDescriptors) {
            // The next round tries again.
        }
    }
}

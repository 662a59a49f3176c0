package io.threadfirst.jetty;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ContextHandler;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * Decides when and where a gated request ends. Ending it calls the application's completion listeners, opens a
 * WebSocket, and recycles the request and response for the connection's next use.
 *
 * <p>Jetty does that only once the handler has returned, but to Jetty the handler is the gate, which returned at once.
 * So this holds the end back while the real handler runs, and keeps it off the selector.
 */
final class GatedStream extends HttpStream.Wrapper implements Runnable {
    private enum Handler {
        NOT_RUNNING,
        RUNNING,
        /** Whether the end is held back or not. Some versions of Jetty end a stream twice. */
        ENDED
    }

    private static final int ERROR_PAGE_DEPTH = 32;
    private static final AtomicReferenceFieldUpdater<GatedStream, Handler> HANDLER =
            AtomicReferenceFieldUpdater.newUpdater(GatedStream.class, Handler.class, "handler");

    private final StartedGate gate;
    private final GatedRequest request;
    private final Thread reader = Thread.currentThread();
    private volatile Handler handler = Handler.NOT_RUNNING;
    private volatile HttpStream beneath;
    /** Published by the change to {@link #handler}, or by the executor. */
    private @Nullable Throwable failure;
    /** Null until a read or write has had to wait. */
    private volatile @Nullable ClientWait wait;

    /** The thread that called the handler. Published by the change to {@link #handler}. */
    private @Nullable Thread worker;
    /** Whether that thread has waited for the client since the handler returned, as when a framework defers work. */
    private volatile boolean workerStayed;

    private GatedStream(StartedGate gate, GatedRequest request, HttpStream stream) {
        super(stream);
        this.gate = gate;
        this.request = request;
        this.beneath = stream;
    }

    static GatedStream install(StartedGate gate, GatedRequest request) {
        GatedStream[] installed = new GatedStream[1];
        request.getWrapped().addHttpStreamWrapper(stream -> {
            boolean mayLinger = request.isHttp1() && request.hasBody();
            installed[0] = new GatedStream(
                    gate, request, mayLinger ? new Http1Lingering(request, stream, gate.clock) : stream);
            return installed[0];
        });
        gate.begin();
        return installed[0];
    }

    @Override
    public HttpStream getWrapped() {
        return beneath;
    }

    /** The application's wrappers go beneath this one, so that it hears of the end before they do. */
    synchronized void addBeneath(Function<HttpStream, HttpStream> wrapper) {
        beneath = Objects.requireNonNull(wrapper.apply(beneath), "the wrapped stream");
    }

    boolean isOnReadingThread() {
        return Thread.currentThread() == reader;
    }

    void handlerCalled() {
        worker = Thread.currentThread();
        handler = Handler.RUNNING;
    }

    /** Returns whether a wait for the client keeps a thread from the pool. */
    boolean holdsWorker() {
        return isHandlerRunning() || workerStayed;
    }

    private boolean isHandlerRunning() {
        return handler == Handler.RUNNING;
    }

    void handlerReturned() {
        if (!HANDLER.compareAndSet(this, Handler.RUNNING, Handler.NOT_RUNNING)) {
            gate.complete(request, this, true);
        }
    }

    void noteDemand() {
        ClientWait current = waitIfWatched();
        if (current != null) {
            current.readWaits();
        }
    }

    void noteRead(Content.Chunk chunk) {
        ClientWait current = wait;
        if (current != null) {
            current.read(chunk.remaining(), chunk.getFailure() != null);
        }
    }

    private @Nullable ClientWait waitIfWatched() {
        workerStayed = !isHandlerRunning() && Thread.currentThread() == worker;
        if (isUnwatched() && (holdsWorker() || gate.hasClientTimeout)) {
            synchronized (this) {
                if (isUnwatched()) {
                    wait = new ClientWait(gate, request, this);
                }
            }
        }
        return wait;
    }

    private boolean isUnwatched() {
        ClientWait current = wait;
        return current == null || current.hasEnded();
    }

    @Override
    public void send(
            MetaData.Request head,
            MetaData.@Nullable Response response,
            boolean last,
            @Nullable ByteBuffer content,
            Callback callback) {
        if (response != null && response.getStatus() == HttpStatus.CONTINUE_100 && isCommitted()) {
            // Jetty asks for the body when somebody waits for it, even if that is only to discard it after the answer.
            callback.succeeded();
            return;
        }
        if (response != null && HttpStatus.isServerError(response.getStatus()) && isContextReportingFailure()) {
            request.countFailure();
        }
        ClientWait.Write write = new ClientWait.Write(content, callback);
        super.send(head, response, last, content, write);
        ClientWait current = write.done ? wait : waitIfWatched();
        if (current != null) {
            current.wrote(write);
        }
    }

    /** A context catches what its handler throws, and the stack beneath its error page is the only sign of that. */
    private boolean isContextReportingFailure() {
        if (!isHandlerRunning()) {
            return false;
        }
        List<String> calls = StackWalker.getInstance()
                .walk(frames -> frames.limit(ERROR_PAGE_DEPTH)
                        .map(frame -> frame.getClassName() + "." + frame.getMethodName())
                        .toList());
        int outermost = calls.lastIndexOf(Response.class.getName() + ".writeError");
        return outermost >= 0 && calls.indexOf(ContextHandler.class.getName() + ".handle") == outermost + 1;
    }

    @Override
    public void succeeded() {
        end(null);
    }

    @Override
    public void failed(Throwable cause) {
        end(cause);
    }

    private void end(@Nullable Throwable cause) {
        if (handler == Handler.ENDED) {
            return;
        }
        failure = cause;
        if (HANDLER.getAndSet(this, Handler.ENDED) != Handler.NOT_RUNNING) {
            return;
        }
        // If a worker finishes before the selector has left the gate, Jetty leaves the end to the selector.
        if (gate.obstacle == null && isOnReadingThread() && endsInApplicationCode()) {
            gate.runAside(() -> gate.complete(request, this, false));
        } else {
            gate.complete(request, this, false);
        }
    }

    private boolean endsInApplicationCode() {
        return beneath != super.getWrapped() || request.getAttribute(UPGRADE_CONNECTION_ATTRIBUTE) != null;
    }

    /** Ends the request. */
    @Override
    public void run() {
        try {
            ClientWait current = wait;
            if (current != null) {
                current.end();
            }
            request.release();
            if (failure == null) {
                beneath.succeeded();
            } else {
                beneath.failed(failure);
            }
        } finally {
            gate.end();
        }
    }
}

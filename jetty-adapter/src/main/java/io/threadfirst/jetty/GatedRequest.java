package io.threadfirst.jetty;

import io.threadfirst.GateTicket;
import io.threadfirst.HeldBytes;
import io.threadfirst.ShedReason;
import io.threadfirst.ShedResponse;
import io.threadfirst.Sheddable;
import java.net.SocketTimeoutException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.io.IdleTimeout;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.server.HttpStream;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** One request on its way through the pool. It ends in one of three ways: it runs, it is shed, or it is withdrawn. */
final class GatedRequest extends Request.Wrapper implements Sheddable {
    final @Nullable Http2Link link;

    private final StartedGate gate;
    private final Response response;
    private final Callback callback;
    private final GatedStream stream;
    private final GateTicket ticket;
    private final boolean http1;
    private final boolean hasBody;
    private final Http2Uploads.@Nullable Upload upload;

    /** The next two are set before the request is offered, and last while it waits. */
    private @Nullable HeldBytes heldWhileWaiting;

    private Departures.@Nullable Entry departure;
    /** Used on the reading thread only. */
    private boolean offered;

    private boolean failureCounted;
    private volatile @Nullable Object multiParts;

    GatedRequest(StartedGate gate, Request request, Response response, Callback callback) {
        super(request);
        this.gate = gate;
        this.callback = callback;
        ConnectionMetaData connection = request.getConnectionMetaData();
        HttpVersion version = connection.getHttpVersion();
        this.http1 = version.getVersion() < HttpVersion.HTTP_2.getVersion();
        this.link = version == HttpVersion.HTTP_2 ? Http2Link.of(gate, connection) : null;
        this.response = link == null ? response : link.guard(request, response);
        this.upload = link == null ? null : link.uploadOf(request);
        this.hasBody =
                upload != null || getLength() > 0 || (http1 && getHeaders().contains(HttpHeader.TRANSFER_ENCODING));
        this.ticket = link == null ? gate.admission.ticketFor(this) : link.limits.ticketFor(this);
        this.stream = GatedStream.install(gate, this);
    }

    void admit() {
        String path = getHttpURI().getPath();
        boolean fits = reserve(path);
        if (http1 && gate.isFull()) {
            departure = new Departures.Entry(this);
            gate.departures.watch(departure);
        }
        addFailureListener(this::onFailure);
        if (fits) {
            ticket.offer(getMethod(), path, getHeaders()::get);
        } else {
            ticket.shed(ShedReason.MEMORY);
        }
        offered = true;
    }

    private boolean reserve(@Nullable String path) {
        long bytes = WaitingBytes.of(this, gate.admission, path);
        if (bytes > 0) {
            heldWhileWaiting = gate.admission.holdBytes();
            if (!heldWhileWaiting.tryAdd(bytes)) {
                return false;
            }
        }
        return upload == null || upload.charge(gate.admission.holdBytes(), ticket);
    }

    private void stopWaiting() {
        if (heldWhileWaiting != null) {
            heldWhileWaiting.close();
        }
        if (departure != null) {
            departure.clear();
        }
    }

    boolean isHttp1() {
        return http1;
    }

    boolean hasBody() {
        return hasBody;
    }

    @Override
    public void run() {
        stopWaiting();
        EndPoint socket = socket();
        // When an HTTP/2 connection is lost, Jetty can drop its streams' failure events.
        if (!socket.isOpen()) {
            callback.failed(new EofException("closed while the request waited"));
            return;
        }
        // With its own pool Jetty reads a request after the wait, so the wait does not count as idleness.
        if (socket instanceof IdleTimeout timer) {
            timer.notIdle();
        }
        gate.handlers.enter(this);
        try {
            stream.handlerCalled();
            try {
                // Inside a ContextHandler, this brings its class loader and its scope to the worker.
                getContext().run(() -> gate.handle(this, response, callback), getWrapped());
            } finally {
                stream.handlerReturned();
            }
        } finally {
            gate.handlers.exit();
        }
    }

    /** Returns the end point beneath TLS. */
    EndPoint socket() {
        EndPoint endPoint = getConnectionMetaData().getConnection().getEndPoint();
        while (endPoint instanceof EndPoint.Wrapper wrapper) {
            endPoint = wrapper.unwrap();
        }
        return endPoint;
    }

    @Override
    public void shed(ShedReason reason) {
        stopWaiting();
        String origin = getHeaders().get(HttpHeader.ORIGIN);
        if (gate.shedHandler == null) {
            answer(reason, gate.admission.shedResponse(origin));
        } else {
            gate.admission.shedResponse(origin, gate.shedHandler, this).thenAccept(chosen -> answer(reason, chosen));
        }
    }

    private void answer(ShedReason reason, ShedResponse answer) {
        // Answering calls the request log, which a worker or the timer must not wait for.
        // A thread that is stopping the server must, or the connection would close before the answer is out.
        if (!gate.answersMayBlock || reason == ShedReason.SHUTDOWN || (stream.isOnReadingThread() && !offered)) {
            ShedAnswer.send(gate, this, answer, response, callback);
        } else {
            gate.runBriefly(() -> ShedAnswer.send(gate, this, answer, response, callback));
        }
    }

    private void onFailure(Throwable cause) {
        if (cause instanceof TimeoutException) {
            // The client is still there. A connector that is shutting down shortens the idle timeout.
            ticket.shed(getConnectionMetaData().getConnector().isShutdown() ? ShedReason.SHUTDOWN : ShedReason.EXPIRED);
        } else if (ticket.cancel()) {
            stopWaiting();
            // Jetty logs no stack trace for this type.
            callback.failed(new EofException(cause));
        }
    }

    void clientLeft() {
        if (ticket.withdraw()) {
            stopWaiting();
            EofException cause = new EofException("the client left while its request waited");
            socket().close(cause);
            callback.failed(cause);
        }
    }

    /** Makes a read or write fail that is waiting for the client. */
    void cut(SocketTimeoutException why) {
        if (link != null) {
            link.cut(this, String.valueOf(why.getMessage()));
        } else if (http1) {
            socket().close(why);
        } else {
            fail(why);
        }
    }

    /** As {@link Http2Uploads.Upload#relieveIfStarved}. */
    boolean relieveIfStarved() {
        return upload != null && upload.relieveIfStarved();
    }

    /** As {@link Http2Link#excuse}. */
    void excuse() {
        if (link != null && upload != null) {
            link.excuse(upload);
        }
    }

    void shortenIdleTimeout(DiscardLimit limit) {
        stream.setIdleTimeout(limit.shorten(stream.getIdleTimeout()));
    }

    /** Lets go of what the request holds, just before its stream ends. */
    void release() {
        stopWaiting();
        if (link != null && hasBody) {
            link.forgetDemand(this);
        }
        if (upload != null) {
            excuse();
            upload.end();
        }
        MultiParts.delete(multiParts);
    }

    synchronized void countFailure() {
        if (!failureCounted) {
            failureCounted = true;
            gate.admission.recordFailure();
        }
    }

    @Override
    public Content.@Nullable Chunk read() {
        Content.Chunk chunk = super.read();
        if (chunk == null && link != null && link.isClosed()) {
            chunk = Content.Chunk.from(new EofException("the connection closed"));
        }
        if (chunk != null) {
            stream.noteRead(chunk);
        }
        return chunk;
    }

    @Override
    public void demand(Runnable onAvailable) {
        if (upload != null) {
            upload.wanted();
        }
        stream.noteDemand();
        if (link == null || !hasBody) {
            super.demand(onAvailable);
        } else {
            link.demand(this, onAvailable);
        }
    }

    @Override
    public void addHttpStreamWrapper(Function<HttpStream, HttpStream> wrapper) {
        stream.addBeneath(wrapper);
    }

    @Override
    public @Nullable Object getAttribute(String name) {
        return multiParts != null && MultiParts.isAttribute(name) ? multiParts : super.getAttribute(name);
    }

    @Override
    public @Nullable Object setAttribute(String name, @Nullable Object value) {
        if (MultiParts.isAttribute(name)) {
            Object previous = multiParts;
            multiParts = value;
            return previous;
        }
        // A servlet container catches what a servlet throws, and leaves this for the error page.
        if (value != null && ErrorHandler.ERROR_EXCEPTION.equals(name)) {
            countFailure();
        }
        return super.setAttribute(name, value);
    }

    @Override
    public @Nullable Object removeAttribute(String name) {
        return multiParts != null && MultiParts.isAttribute(name)
                ? setAttribute(name, null)
                : super.removeAttribute(name);
    }
}

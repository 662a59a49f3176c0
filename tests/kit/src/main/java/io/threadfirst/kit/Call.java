package io.threadfirst.kit;

import static io.threadfirst.waiting.Eventually.resultOf;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.client.CompletableResponseListener;
import org.eclipse.jetty.client.ContentResponse;
import org.eclipse.jetty.client.Request;

/** A request that has been sent. The methods that read its response wait for it. */
public final class Call {
    private final Request request;
    private final CompletableFuture<ContentResponse> response;

    Call(Request request) {
        this.request = request;
        this.response = new CompletableResponseListener(request, Integer.MAX_VALUE).send();
    }

    public static List<Integer> statuses(List<Call> calls) {
        return calls.stream().map(Call::status).toList();
    }

    public String target() {
        return request.getPath();
    }

    public boolean isDone() {
        return response.isDone();
    }

    public ContentResponse response() {
        return resultOf(response);
    }

    public int status() {
        return response().getStatus();
    }

    public String header(String name) {
        return response().getHeaders().get(name);
    }

    public String text() {
        return response().getContentAsString();
    }

    /** Gives up, which closes an HTTP/1.1 connection and resets an HTTP/2 stream. */
    public void leave() {
        resultOf(request.abort(new IOException("the client left")));
    }
}

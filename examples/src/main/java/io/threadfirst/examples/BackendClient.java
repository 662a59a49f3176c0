package io.threadfirst.examples;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A blocking call to another service: the kind of work that needs many threads. */
final class BackendClient implements Application {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final HttpRequest request;

    BackendClient(URI backend) {
        request = HttpRequest.newBuilder(backend).timeout(TIMEOUT).build();
    }

    @Override
    public Reply answer(String path, @Nullable String query, InputStream body) throws InterruptedException {
        try {
            HttpResponse<String> response = client.send(request, BodyHandlers.ofString());
            // Its status is not passed on: a 503 from this server always means that the request was shed.
            return response.statusCode() / 100 == 2
                    ? Reply.text(200, response.body().strip())
                    : Reply.text(502, "The backend answered " + response.statusCode());
        } catch (HttpTimeoutException e) {
            return Reply.text(504, "The backend did not answer within " + TIMEOUT.toSeconds() + " s");
        } catch (IOException e) {
            return Reply.text(502, "The backend call failed: " + e);
        }
    }
}

package io.threadfirst.spring;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of a shed request once its server has let go of it.
 *
 * @param path undecoded, with the context path
 */
record RequestHead(
        String method,
        String scheme,
        String host,
        int port,
        String path,
        @Nullable String query,
        String protocol,
        String client,
        List<Map.Entry<String, String>> headers) {

    /** Stands for a request of which only the fact is kept. */
    static final RequestHead UNKNOWN = new RequestHead("UNKNOWN", "http", "", 0, "", null, "HTTP/1.1", "", List.of());

    Stream<String> values(String header) {
        return headers.stream()
                .filter(field -> field.getKey().equalsIgnoreCase(header))
                .map(Map.Entry::getValue);
    }
}

package io.threadfirst.examples;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.threadfirst.ThreadFirstExecutor;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a soak does to one server between two lulls: waves of load, silent clients, and a stop under load. */
final class SoakCycle implements AutoCloseable {
    /** More than there are threads, and together they announce more than the byte budget. */
    private static final int SILENT_CLIENTS = 100;

    private static final byte[] HALF_AN_UPLOAD =
            "POST /upload HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1000000\r\n\r\nThe rest never comes"
                    .getBytes(US_ASCII);
    /** Longer than a silent client may keep others waiting. */
    private static final Wave BESIDE_SILENT_CLIENTS = new Wave("h2load -D7 -c2 -m4 -d BODY", "/upload?ms=20");

    private static final Wave UNTIL_STOPPED = new Wave("h2load -n100000 -c4 -m16 -d BODY", "/upload?ms=5&stop");
    private static final Pattern SERVED = Pattern.compile("status codes: (\\d+) 2xx");

    private final ServerKind kind;
    private final ThreadFirstExecutor pool;
    private final Path body;
    private final Application counted;
    private final AtomicLong answeredAtStop = new AtomicLong();
    private RunningServer server;

    /** Starts the server. {@code body} is the file to upload. */
    SoakCycle(ServerKind kind, ThreadFirstExecutor pool, Path body) throws Exception {
        this.kind = kind;
        this.pool = pool;
        this.body = body;
        Routes routes = Routes.withoutBackend(pool);
        this.counted = (path, query, upload) -> {
            Reply reply = routes.answer(path, query, upload);
            if (query != null && query.endsWith("&stop")) {
                answeredAtStop.incrementAndGet();
            }
            return reply;
        };
        this.server = kind.start(pool, RunningServer.loopback(0), counted);
    }

    /** The stop comes first, so that the lull measures a server that has had the load. */
    void run(int rounds) throws Exception {
        restartUnderLoad();
        for (int round = 0; round < rounds; round++) {
            for (Wave wave : Wave.ROUND) {
                wave.run(server, body, () -> {});
            }
        }
        outlastSilentClients();
    }

    private void restartUnderLoad() throws Exception {
        answeredAtStop.set(0);
        String report = UNTIL_STOPPED.run(server, body, () -> {
            Thread.sleep(1_500);
            server.close();
        });
        server = kind.start(pool, RunningServer.loopback(0), counted);
        Matcher served = SERVED.matcher(report);
        if (!served.find() || Long.parseLong(served.group(1)) != answeredAtStop.get()) {
            throw new CommandFailure("a stop lost some of " + answeredAtStop + " answers: " + report);
        }
    }

    private void outlastSilentClients() throws IOException, CommandFailure, InterruptedException {
        long cutBefore = pool.stats().clientTimeouts();
        List<Socket> silent = new ArrayList<>();
        try {
            while (silent.size() < SILENT_CLIENTS) {
                Socket socket = new Socket(
                        server.address().getAddress(), server.address().getPort());
                silent.add(socket);
                socket.getOutputStream().write(HALF_AN_UPLOAD);
            }
            Matcher served = SERVED.matcher(BESIDE_SILENT_CLIENTS.run(server, body, () -> {}));
            if (!served.find() || served.group(1).equals("0")) {
                throw new CommandFailure("silent clients kept out every upload, and %d of them were cut off"
                        .formatted(pool.stats().clientTimeouts() - cutBefore));
            }
        } finally {
            for (Socket socket : silent) {
                socket.close();
            }
        }
    }

    @Override
    public void close() {
        server.close();
    }
}

package io.threadfirst.operations;

import static io.threadfirst.waiting.Eventually.eventually;
import static io.threadfirst.waiting.Eventually.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.threadfirst.kit.Client;
import io.threadfirst.kit.Protocol;
import io.threadfirst.loadkit.Flavour;
import io.threadfirst.waiting.Eventually;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Three instances behind a real HAProxy: one of each server, or with {@code -Dserver=jetty} three of that one. */
final class Fleet implements AutoCloseable {
    private static final Path CONFIGURATION = Program.DEPLOY.resolve("haproxy.cfg");

    final List<Instance> instances = new ArrayList<>();
    final int port = Ports.free();
    final Client client;

    private final Process haproxy;

    Fleet(Path folder) throws Exception {
        Path output = folder.resolve(port + ".log");
        ProcessBuilder command = Program.HAPROXY.command(output, "-db", "-f", CONFIGURATION.toString());
        command.environment().put("LISTEN", Ports.HOST + ":" + port);
        for (Flavour flavour : Flavour.values()) {
            String name = System.getProperty("server", flavour.name());
            Instance instance = new Instance(Flavour.valueOf(name.toUpperCase(Locale.ROOT)));
            instance.start();
            instances.add(instance);
            // HAProxy takes an instance out if its very first check fails, as a cold one's might on a slow machine.
            try (Client direct = new Client(Protocol.HTTP1, instance.port)) {
                assertThat(direct.get(Listeners.HEALTH).status()).isEqualTo(200);
            }
            command.environment().put("APP" + instances.size(), Ports.HOST + ":" + instance.port);
        }
        haproxy = command.start();
        client = new Client(Protocol.HTTP1, port);
        try {
            eventually(() -> assertThatCode(() -> new Socket(InetAddress.getLoopbackAddress(), port).close())
                    .as(Files.readString(output))
                    .doesNotThrowAnyException());
            assertThat(Files.readString(output)).as("warnings about the file").doesNotContain("parsing [");
        } catch (RuntimeException | AssertionError failure) {
            close();
            throw failure;
        }
    }

    int started() {
        return instances.stream().mapToInt(instance -> instance.started.get()).sum();
    }

    long shed() {
        return instances.stream().mapToLong(Instance::shed).sum();
    }

    @Override
    public void close() {
        client.close();
        haproxy.destroyForcibly().onExit().join();
        instances.forEach(Instance::release);
        instances.stream()
                .map(instance -> inBackground(instance::stop))
                .toList()
                .forEach(Eventually::resultOf);
    }
}

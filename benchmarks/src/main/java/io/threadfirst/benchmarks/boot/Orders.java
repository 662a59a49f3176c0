package io.threadfirst.benchmarks.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** A Spring Boot application that is a contender's JVM: it answers each line of its input with its port. */
@SpringBootApplication(proxyBeanMethods = false)
@RestController
public class Orders {
    /** What the controller answers with. */
    public record Order(long id, String customer, List<String> items) {}

    @GetMapping("/orders/{id}")
    Order order(@PathVariable("id") long id) {
        return new Order(id, "alice", List.of("tea", "milk", "bread"));
    }

    /** Takes a contender's id. */
    public static void main(String[] args) throws IOException {
        PrintStream out = System.out;
        System.setOut(System.err);
        Path logs = Files.createTempDirectory("access-logs");
        try (ConfigurableApplicationContext context = start(logs)) {
            if (context.containsBean("threadFirstPool") != args[0].equals("ours")) {
                throw new IllegalStateException(args[0] + " is on the wrong pool");
            }
            String port = context.getEnvironment().getRequiredProperty("local.server.port");
            new BufferedReader(new InputStreamReader(System.in, UTF_8))
                    .lines()
                    .forEach(line -> out.printf("port\t%s%n%n", port));
        } finally {
            FileSystemUtils.deleteRecursively(logs);
        }
        System.exit(0);
    }

    private static ConfigurableApplicationContext start(Path logs) {
        return SpringApplication.run(
                Orders.class,
                "--server.address=" + InetAddress.getLoopbackAddress().getHostAddress(),
                "--server.port=0",
                "--server.jetty.accesslog.enabled=true",
                "--server.jetty.accesslog.filename=" + logs.resolve("access.log"),
                "--server.undertow.accesslog.enabled=true",
                "--server.undertow.accesslog.dir=" + logs,
                // Jetty and the starter have 200 by default.
                "--server.undertow.threads.worker=200");
    }
}

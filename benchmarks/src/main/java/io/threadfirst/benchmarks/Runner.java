package io.threadfirst.benchmarks;

import io.threadfirst.loadkit.Figures;
import io.threadfirst.loadkit.Together;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Measures rows: it warms up a JVM for each contender, then lets them take turns, singly or in batches. */
final class Runner implements AutoCloseable {
    /** Contenders that run at once get the same load, so they start apart, or all their peaks would coincide. */
    private static final long STAGGER_MILLIS = 333;

    private final Suite.Pace pace;
    private final @Nullable Integer atOnce;
    private final List<String> jvmFlags;
    private final Path out;
    private final Map<Contender, ContenderJvm> jvms = new HashMap<>();
    private String group = "";

    Runner(Suite.Pace pace, @Nullable Integer atOnce, List<String> jvmFlags, Path out) {
        this.out = out;
        this.atOnce = atOnce;
        this.pace = pace;
        this.jvmFlags = jvmFlags;
    }

    Result measure(Row row, List<Contender> contenders) throws Exception {
        if (!row.group().equals(group)) {
            endJvms();
            group = row.group();
        }
        for (List<Contender> batch : batches(row, contenders)) {
            List<Callable<ContenderJvm>> jobs = new ArrayList<>();
            for (Contender contender : batch) {
                long millis = jvms.containsKey(contender) ? pace.warmMillis() : pace.coldMillis();
                ContenderJvm jvm = jvm(row, contender);
                jobs.add(() -> warmUp(row, jvm, millis * row.warmUps()));
            }
            Together.run(jobs);
            System.err.print('-');
        }
        Result result = new Result(conditions(), row.program().versions());
        List<Contender> order = new ArrayList<>(contenders);
        for (int round = 0; round < pace.rounds(); round++) {
            for (List<Contender> batch : batches(row, order)) {
                run(row, batch, result);
            }
            Collections.rotate(order, 1);
            System.err.print('#');
        }
        return result;
    }

    private List<List<Contender>> batches(Row row, List<Contender> contenders) {
        int size = row.atOnce() == 1 || atOnce == null ? row.atOnce() : atOnce;
        List<List<Contender>> batches = new ArrayList<>();
        for (int from = 0; from < contenders.size(); from += size) {
            batches.add(contenders.subList(from, Math.min(from + size, contenders.size())));
        }
        return batches;
    }

    private static ContenderJvm warmUp(Row row, ContenderJvm jvm, long millis) throws Exception {
        jvm.prepare(row);
        // In two halves, so that the code around the measured loop has been compiled too.
        for (int half = 0; half < 2 && millis > 0; half++) {
            row.driver().run(jvm, (millis + 1) / 2);
        }
        return jvm;
    }

    private void run(Row row, List<Contender> batch, Result result) throws Exception {
        List<Callable<Map<String, Double>>> jobs = new ArrayList<>();
        for (Contender contender : batch) {
            long delay = jobs.size() * STAGGER_MILLIS;
            ContenderJvm jvm = jvm(row, contender);
            jobs.add(() -> {
                Thread.sleep(delay);
                return row.driver().run(jvm, pace.roundMillis());
            });
        }
        List<Map<String, Double>> figures = Together.run(jobs);
        for (int i = 0; i < batch.size(); i++) {
            result.addRound(batch.get(i).id(), figures.get(i));
        }
    }

    private ContenderJvm jvm(Row row, Contender contender) throws IOException {
        ContenderJvm jvm = jvms.get(contender);
        if (jvm == null) {
            jvm = new ContenderJvm(row, contender, jvmFlags, out);
            jvms.put(contender, jvm);
        }
        return jvm;
    }

    private String conditions() {
        return "%d cores, %s %s, JDK %s%s; %d × %s s for each contender."
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.name"),
                        System.getProperty("os.arch"),
                        System.getProperty("java.version"),
                        jvmFlags.isEmpty() ? "" : " with `" + String.join(" ", jvmFlags) + "`",
                        pace.rounds(),
                        Figures.format(pace.roundMillis() / 1e3));
    }

    @Override
    public void close() {
        endJvms();
    }

    void endJvms() {
        jvms.values().forEach(ContenderJvm::close);
        jvms.clear();
    }
}

package io.threadfirst.benchmarks;

import java.util.List;
import java.util.Map;

/**
 * One workload.
 *
 * @param group neighbouring rows of one group share their warmed JVMs, and their probe if its factory is the same
 * @param quick whether quick mode runs the row
 * @param atOnce how many of its contenders can share two cores
 * @param warmUps how many of its suite's warm-ups it needs
 */
record Row(
        String id,
        String title,
        List<Contender> contenders,
        List<Metric> metrics,
        Probe.Factory probe,
        Driver driver,
        String group,
        List<String> jvmFlags,
        boolean quick,
        int atOnce,
        int warmUps,
        Program program) {

    /** The part of a row that runs outside the contender's JVM. */
    interface Driver {
        Map<String, Double> run(ContenderJvm jvm, long millis) throws Exception;
    }

    /** Creates a row that runs wholly inside each contender's JVM. */
    static Row of(String id, String title, List<Contender> contenders, Probe.Factory probe, Metric... metrics) {
        return new Row(
                id,
                title,
                contenders,
                List.of(metrics),
                probe,
                ContenderJvm::run,
                id,
                List.of(),
                true,
                1,
                1,
                Program.PROBES);
    }

    Row drivenBy(Driver outside) {
        return new Row(
                id, title, contenders, metrics, probe, outside, group, jvmFlags, quick, atOnce, warmUps, program);
    }

    Row inGroup(String name) {
        return new Row(id, title, contenders, metrics, probe, driver, name, jvmFlags, quick, atOnce, warmUps, program);
    }

    Row withJvmFlag(String flag) {
        return new Row(
                id, title, contenders, metrics, probe, driver, group, List.of(flag), quick, atOnce, warmUps, program);
    }

    Row inQuickMode(boolean included) {
        return new Row(
                id, title, contenders, metrics, probe, driver, group, jvmFlags, included, atOnce, warmUps, program);
    }

    Row withWarmUps(int count) {
        return new Row(id, title, contenders, metrics, probe, driver, group, jvmFlags, quick, atOnce, count, program);
    }

    Row running(Program other) {
        return new Row(id, title, contenders, metrics, probe, driver, group, jvmFlags, quick, atOnce, warmUps, other);
    }

    Row sharedBy(int count) {
        return new Row(id, title, contenders, metrics, probe, driver, group, jvmFlags, quick, count, warmUps, program);
    }
}

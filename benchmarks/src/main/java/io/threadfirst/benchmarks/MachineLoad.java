package io.threadfirst.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import io.threadfirst.loadkit.Span;
import io.threadfirst.loadkit.incident.Trial;
import java.lang.management.ManagementFactory;
import java.util.DoubleSummaryStatistics;
import java.util.function.Consumer;

/** How busy the whole machine is during one span of a trial, from 0 to 1. */
final class MachineLoad implements Consumer<Trial.Sample> {
    private final OperatingSystemMXBean machine = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private final DoubleSummaryStatistics readings = new DoubleSummaryStatistics();
    private final Span span;

    MachineLoad(Span span) {
        this.span = span;
    }

    @Override
    public void accept(Trial.Sample sample) {
        if (sample.time().toNanosPart() == 0) {
            // A reading covers the time since the one before.
            double load = machine.getCpuLoad();
            if (span.contains(sample.time().toNanos() - 1)) {
                readings.accept(load);
            }
        }
    }

    double mean() {
        return readings.getAverage();
    }
}

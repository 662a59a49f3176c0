package io.threadfirst;

import java.lang.management.ManagementFactory;

final class Heap {
    private Heap() {}

    static long liveBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}

package io.threadfirst.examples;

import com.sun.management.UnixOperatingSystemMXBean;
import io.netty.util.internal.PlatformDependent;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;

/** What this JVM holds of each thing that a server could leak. */
public record Footprint(long heapBytes, long directBytes, long threads, long fileDescriptors) {
    /** Measures without collecting garbage. */
    public static Footprint now() {
        long jdkBuffers = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(buffers -> buffers.getName().equals("direct"))
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
        // Where Netty allocates past the JDK's accounting it keeps its own count; elsewhere that count is -1.
        long nettyBuffers = Math.max(0, PlatformDependent.usedDirectMemory());
        return new Footprint(
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed(),
                jdkBuffers + nettyBuffers,
                ManagementFactory.getThreadMXBean().getThreadCount(),
                ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                        ? unix.getOpenFileDescriptorCount()
                        : 0);
    }

    /** Measures what is still reachable. */
    public static Footprint settled() throws InterruptedException {
        // Direct buffers are freed by another thread after a collection, and those with finalizers after a second one.
        for (int i = 0; i < 2; i++) {
            ManagementFactory.getMemoryMXBean().gc();
            Thread.sleep(50);
        }
        return now();
    }
}

package io.threadfirst.examples;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;

/**
 * Decides whether a soak was flat. The first third of the samples is warm-up, in which buffer pools and caches fill. The
 * median of the last third may exceed that of the second by an allowance that a steady leak outgrows.
 */
final class Growth {
    static final int MIN_SAMPLES = 3;

    private record Resource(String name, ToLongFunction<Footprint> amount, LongUnaryOperator allowance) {}

    private static final List<Resource> RESOURCES = List.of(
            new Resource("heap bytes", Footprint::heapBytes, before -> 4_000_000),
            // One of Netty's chunks is 4 MiB, and after uploads a few cached buffers keep a varying number of them.
            new Resource("direct bytes", Footprint::directBytes, before -> Math.max(5_000_000, before / 2)),
            new Resource("threads", Footprint::threads, before -> 8),
            // On Undertow, each of the four threads that stay may have a selector, which takes two.
            new Resource("file descriptors", Footprint::fileDescriptors, before -> 12));

    private Growth() {}

    /** Returns a phrase for each resource that grew. */
    static List<String> in(List<Footprint> samples) {
        int third = samples.size() / 3;
        List<Footprint> middle = samples.subList(third, 2 * third);
        List<Footprint> last = samples.subList(samples.size() - third, samples.size());
        List<String> growth = new ArrayList<>();
        for (Resource resource : RESOURCES) {
            long before = median(middle, resource);
            long after = median(last, resource);
            if (after - before > resource.allowance.applyAsLong(before)) {
                growth.add(resource.name + " GREW from " + before + " to " + after);
            }
        }
        return growth;
    }

    private static long median(List<Footprint> samples, Resource resource) {
        return samples.stream().mapToLong(resource.amount).sorted().toArray()[samples.size() / 2];
    }
}

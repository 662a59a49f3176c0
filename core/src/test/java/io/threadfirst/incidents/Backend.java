package io.threadfirst.incidents;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** What a handler waits for. */
interface Backend {
    /** Serves a request that needs {@code work} seconds when nothing else is there. */
    void serve(double work, Runnable done);

    /** Has room for any number. */
    static Backend roomy(Timeline time) {
        return time::after;
    }

    /** Answers nothing between the onset and {@code end}. */
    static Backend stalling(Timeline time, double end) {
        return (work, done) -> time.after(work + (time.now() >= 0 && time.now() < end ? end - time.now() : 0), done);
    }

    /** Adds time outside this backend, which is {@code share} of each run time. */
    default Backend withTimeOutside(Timeline time, double share) {
        return (work, done) -> time.after(work * share, () -> serve(work * (1 - share), done));
    }

    /** A pool of connections. An unfair one hands a connection to any of the waiters. */
    final class Connections implements Backend {
        private record Waiter(double work, Runnable done) {}

        private final Timeline time;
        private final SplittableRandom unfair;
        private final List<Waiter> waiters = new ArrayList<>();
        private int free;

        Connections(Timeline time, int size, SplittableRandom unfair) {
            this.time = time;
            this.free = size;
            this.unfair = unfair;
        }

        @Override
        public void serve(double work, Runnable done) {
            if (free == 0) {
                waiters.add(new Waiter(work, done));
                return;
            }
            free--;
            time.after(work, () -> {
                free++;
                if (!waiters.isEmpty()) {
                    Waiter next = waiters.remove(unfair == null ? 0 : unfair.nextInt(waiters.size()));
                    serve(next.work, next.done);
                }
                done.run();
            });
        }
    }

    /** Cores that all running requests share evenly. */
    final class Processors implements Backend {
        private record Job(double doneAt, Runnable done) {}

        private final Timeline time;
        private final int cores;
        private final PriorityQueue<Job> jobs = new PriorityQueue<>(Comparator.comparingDouble(Job::doneAt));
        /** The service that a job would have had by now, had it always been there. */
        private double service;

        private double updated;
        private long version;

        Processors(Timeline time, int cores) {
            this.time = time;
            this.cores = cores;
            this.updated = time.now();
        }

        @Override
        public void serve(double work, Runnable done) {
            catchUp();
            jobs.add(new Job(service + work, done));
            plan();
        }

        private double speed() {
            return Math.min(1, (double) cores / Math.max(1, jobs.size()));
        }

        private void catchUp() {
            service += (time.now() - updated) * speed();
            updated = time.now();
        }

        private void plan() {
            long planned = ++version;
            if (!jobs.isEmpty()) {
                time.after((jobs.peek().doneAt - service) / speed(), () -> {
                    if (planned == version) {
                        catchUp();
                        Job finished = jobs.poll();
                        plan();
                        finished.done.run();
                    }
                });
            }
        }
    }
}

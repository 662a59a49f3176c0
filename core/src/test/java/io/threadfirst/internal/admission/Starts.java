package io.threadfirst.internal.admission;

/** Lets a race begin with a request that is already running, without the wait for a worker to start it. */
public final class Starts {
    private Starts() {}

    public static void withoutAThread(Scheduler scheduler, Request request) {
        Policy policy = scheduler.policy;
        scheduler.prepare(request);
        policy.assign(request);
        request.beginWaiting();
        policy.add(request);
        policy.start(0, Long.MAX_VALUE);
        request.take();
    }

    public static void unknownToThePolicy(Scheduler scheduler, Request request) {
        scheduler.prepare(request);
        request.take();
        scheduler.runs.started(request.run, 0);
    }
}

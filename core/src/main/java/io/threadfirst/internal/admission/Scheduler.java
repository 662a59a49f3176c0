package io.threadfirst.internal.admission;

import io.threadfirst.ShedReason;
import io.threadfirst.internal.observe.Monitor;
import io.threadfirst.internal.observe.Traffic;
import io.threadfirst.internal.queue.TaskChain;
import io.threadfirst.internal.queue.TaskWrapper;
import io.threadfirst.internal.settings.LiveSettings;
import io.threadfirst.internal.settings.Settings;
import io.threadfirst.internal.time.Alarm;
import io.threadfirst.internal.time.Clock;
import io.threadfirst.internal.worker.Dispatcher;
import io.threadfirst.internal.worker.Ledger;
import io.threadfirst.internal.worker.Refusal;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Stands between "admitted" and "may run". It owns the waiting requests, and gives the workers those that its {@link
 * Policy} lets run. It tells the ledger how many are held back, so that those take a place in the queue but no thread.
 * Plain tasks never come here.
 *
 * <p>The lock is held for a few pointer writes and the policy's arithmetic, never while user code runs or a thread
 * starts. So each operation begins with {@link #catchUp}, decides, ends with {@link #recount}, and acts afterwards. While
 * the policy has nothing to decide, requests take the {@link Bypass}, and no lock.
 */
public final class Scheduler implements Request.Keeper {
    private static final int CROWD = 100;

    private final LiveSettings settings;
    private final Clock clock;
    private final Monitor monitor;
    private final Consumer<ShedReason> sheds;
    private final TaskWrapper wrapper;
    private final TaskChain tasks;
    private final Ledger ledger;
    private final Dispatcher dispatcher;
    private final Alarm timer;

    private final WaitingRoom room;
    private final Bypass bypass;
    // A test of races sets its scene through these.
    final Policy policy;
    final RunLog runs = new RunLog();

    private volatile boolean hasRunnable;
    private volatile boolean crowded;

    public Scheduler(
            LiveSettings settings,
            Clock clock,
            Monitor monitor,
            Consumer<ShedReason> sheds,
            TaskWrapper wrapper,
            TaskChain tasks,
            Ledger ledger,
            Dispatcher dispatcher) {
        this.settings = settings;
        this.clock = clock;
        this.monitor = monitor;
        this.sheds = sheds;
        this.wrapper = wrapper;
        this.tasks = tasks;
        this.ledger = ledger;
        this.dispatcher = dispatcher;
        this.room = new WaitingRoom(settings);
        this.policy = new Policy(settings, room, () -> ledger.counts().unfinished(), clock.nanoTime());
        this.bypass = new Bypass(ledger);
        this.timer = new Alarm(clock, monitor.log(), this::onTimer);
        bypass.setTerms(policy.terms());
    }

    /** Admits a request, or sheds it. One that has been withdrawn is ignored. */
    public void admit(Request request) {
        if (!prepare(request)) {
            return;
        }
        if (request.timeoutNanos() <= 0) {
            assign(request);
            refuse(request, ShedReason.EXPIRED);
            return;
        }
        if (pass(request)) {
            return;
        }
        for (Request displaced; (displaced = offer(request)) != null; ) {
            evict(displaced, displaced.passedOver ? ShedReason.OVERLOAD : ShedReason.QUEUE_FULL);
        }
    }

    private synchronized void assign(Request request) {
        if (!request.isWaiting()) {
            policy.assign(request);
        }
    }

    /** Sends a request by the bypass, if it may go that way and there is room. */
    private boolean pass(Request request) {
        Settings seen = settings.get();
        if (!bypass.isOpenTo(request, seen.maxThreads())) {
            return false;
        }
        Ledger.Verdict verdict = ledger.admit(seen.threadCeiling(), seen.queueCapacity());
        if (Refusal.of(verdict) != null) {
            return false;
        }
        if (!request.beginPassing()) {
            // A thread that the verdict reserved must start all the same.
            dispatcher.dispatch(verdict, seen);
            settle(request, null, 0);
            return true;
        }
        try {
            bypass.add(request);
        } catch (OutOfMemoryError unstored) {
            dispatcher.dispatch(verdict, seen);
            if (request.takePassing()) {
                settle(request, ShedReason.MEMORY, 0);
            }
            return true;
        }
        // Read after it is stored, so that a shorter deadline is either seen here or sees the request.
        act(request, verdict, true, seen, due(request, request.arrival(), verdict == Ledger.Verdict.QUEUE));
        return true;
    }

    /** Returns the request that must first give up its place, or null once this one is dealt with. */
    private @Nullable Request offer(Request request) {
        Settings seen = settings.get();
        Ledger.Verdict verdict = null;
        Request displaced;
        boolean mayRun = false;
        long due = 0;
        int released;
        synchronized (this) {
            boolean changed = catchUp();
            released = policy.tick(request.arrival()) || changed ? recount() : 0;
            assign(request);
            displaced = request.isNew() && policy.mightDisplace(request) && isFull(seen)
                    ? policy.displacedBy(request, ledger.counts().busy() < seen.maxThreads())
                    : null;
            if (displaced == null && request.beginWaiting()) {
                policy.add(request);
                int held = policy.held();
                mayRun = held <= ledger.held();
                verdict = mayRun
                        ? ledger.admit(seen.threadCeiling(), seen.queueCapacity())
                        : ledger.admitToHold(seen.threadCeiling(), seen.queueCapacity());
                if (Refusal.of(verdict) == null) {
                    released += publish(held);
                    // Read under the lock, so that a shorter deadline is either seen here or sees the request.
                    due = due(request, request.arrival(), verdict == Ledger.Verdict.QUEUE || policy.isWatching());
                } else {
                    request.take();
                    policy.remove(request);
                }
            }
        }
        dispatchReleased(released);
        if (verdict != null) {
            act(request, verdict, mayRun, seen, due);
        }
        return displaced;
    }

    private boolean isFull(Settings seen) {
        return !ledger.isClosed() && ledger.counts().backlog() >= seen.queueCapacity();
    }

    private void act(Request request, Ledger.Verdict verdict, boolean mayRun, Settings seen, long due) {
        Refusal refusal = Refusal.of(verdict);
        if (refusal != null) {
            shedTaken(request, refusal.reason());
            return;
        }
        if (!mayRun) {
            dispatcher.queued();
        } else if (dispatcher.dispatch(verdict, seen) != null) {
            evict(request, ShedReason.NO_THREAD);
        }
        timer.ringBy(due, 0);
    }

    boolean prepare(Request request) {
        if (!request.isNew()) {
            return false;
        }
        try {
            request.prepare(this, wrapper, tasks.endPosition());
            return true;
        } catch (Throwable failure) {
            monitor.log().error("the task decorator failed", failure);
            refuse(request, ShedReason.DROPPED);
            return false;
        }
    }

    /** Returns whether some waiting request may run. It takes no lock. */
    public boolean hasRunnable() {
        // In this order, since the flag is raised before the bypass is emptied.
        return !bypass.isEmpty() || hasRunnable;
    }

    /** Returns whether many requests wait. It takes no lock. */
    public boolean isCrowded() {
        return crowded || bypass.size() >= CROWD;
    }

    /**
     * Gives a worker its next request, shedding on the way any that is too late.
     *
     * @param justRead the time, or {@link Clock#UNREAD}
     * @return null if none may run, or a plain task goes first
     */
    public @Nullable Request next(long justRead) {
        while (true) {
            if (!hasRunnable && bypass.isOpen()) {
                return nextPassing(justRead);
            }
            long now = clock.nanoTime();
            long taskPosition = tasks.frontPosition();
            Request late;
            Request request = null;
            int released;
            synchronized (this) {
                catchUp();
                late = firstExpired(now);
                if (late == null && (request = policy.start(now, taskPosition)) != null) {
                    request.take();
                }
                released = recount();
            }
            dispatchReleased(released);
            if (late == null) {
                return request;
            }
            justRead = Clock.UNREAD;
            evict(late, ShedReason.EXPIRED);
        }
    }

    private @Nullable Request nextPassing(long justRead) {
        for (Request request; !bypass.isBehind(tasks.frontPosition()) && (request = bypass.poll()) != null; ) {
            long now = justRead != Clock.UNREAD && justRead - request.arrival() >= 0 ? justRead : clock.nanoTime();
            justRead = Clock.UNREAD;
            if (now - room.deadline(request) >= 0) {
                evict(request, ShedReason.EXPIRED);
            } else if (request.takePassing()) {
                runs.started(request.run, now);
                return request;
            }
        }
        return null;
    }

    @Override
    public void dropIfNotRun(Request request) {
        if (request.end()) {
            assign(request);
            tell(request, ShedReason.DROPPED);
        }
    }

    @Override
    public long finished(Request request) {
        long now = clock.nanoTime();
        runs.finished(request.run, now);
        // Either this sees the held count, or whoever raises it then sees the finish.
        if (ledger.held() == 0) {
            return now;
        }
        int released;
        synchronized (this) {
            catchUp();
            released = recount();
        }
        if (released > 0) {
            // This worker goes straight on to one of them.
            dispatcher.dispatchReleased(released > 1);
        }
        return Clock.UNREAD;
    }

    @Override
    public boolean withdraw(Request request) {
        return remove(request, null);
    }

    /** Sheds a request if it is waiting here. */
    public boolean evict(Request request, ShedReason reason) {
        return remove(request, reason);
    }

    /** Sheds a request that has not started, wherever it is and even if it has not been offered, and counts it here. */
    public boolean refuse(Request request, ShedReason reason) {
        if (!request.withdraw()) {
            return false;
        }
        tell(request, reason);
        return true;
    }

    /** Applies new settings to the requests that are waiting. */
    public void settingsChanged() {
        upToDate(() -> {
            policy.settingsChanged();
            return null;
        });
        setTimer();
    }

    public Traffic traffic() {
        return upToDate(policy::traffic);
    }

    public @Nullable Request oldest() {
        return upToDate(room::oldest);
    }

    public List<Request> waiting() {
        return upToDate(room::snapshot);
    }

    /** Calls something under the lock, with every request in the policy's sight. */
    private <T extends @Nullable Object> T upToDate(Supplier<T> call) {
        T result;
        int released;
        synchronized (this) {
            catchUp();
            result = call.get();
            released = recount();
        }
        dispatchReleased(released);
        return result;
    }

    /** Tells the policy of all that has happened without the lock. If anything has, a recount must follow. */
    private boolean catchUp() {
        boolean changed = runs.reportTo(policy);
        if (bypass.isEmpty()) {
            return changed;
        }
        // First, so that no worker parks while a request is in neither place.
        bypass.setTerms(null);
        hasRunnable = true;
        bypass.drainTo(this::recall);
        return true;
    }

    /** Moves a request into the waiting room, if it is passing. */
    private void recall(Request request) {
        if (request.isPassing()) {
            policy.assign(request);
            if (request.stopPassing()) {
                policy.add(request);
            }
        }
    }

    /** Does what time alone calls for, so that it happens even when every worker is stuck. */
    private void onTimer() {
        try {
            for (Request late; (late = upToDate(() -> firstExpired(clock.nanoTime()))) != null; ) {
                evict(late, ShedReason.EXPIRED);
            }
            long now = clock.nanoTime();
            List<Request> surplus = upToDate(() -> {
                policy.tick(now);
                return policy.surplus(now);
            });
            surplus.forEach(request -> evict(request, ShedReason.OVERLOAD));
            String news = upToDate(policy::pollNews);
            if (news != null) {
                monitor.limitChanged(news);
            }
        } finally {
            setTimer();
        }
    }

    private @Nullable Request firstExpired(long now) {
        Request first = room.firstToExpire();
        return first != null && now - room.deadline(first) >= 0 ? first : null;
    }

    private void setTimer() {
        long now = clock.nanoTime();
        long due;
        synchronized (this) {
            Request first = room.firstToExpire();
            if (first == null && !policy.isWatching()) {
                return;
            }
            due = first == null ? now + Policy.TICK_NANOS : due(first, now, true);
        }
        timer.ringBy(due, 0);
    }

    /** Returns when the timer must next look at a request. One that goes straight to a thread needs no ticks. */
    private long due(Request request, long now, boolean ticks) {
        long deadline = room.deadline(request);
        long tick = now + Policy.TICK_NANOS;
        return ticks && tick - deadline < 0 ? tick : deadline;
    }

    private boolean remove(Request request, @Nullable ShedReason reason) {
        boolean waited;
        int released;
        synchronized (this) {
            catchUp();
            // It may be on its way into the bypass, or out of it.
            recall(request);
            waited = request.isWaiting();
            if (waited) {
                request.take();
                policy.remove(request);
            }
            released = recount();
        }
        if (waited) {
            settle(request, reason, released);
        } else {
            dispatchReleased(released);
        }
        return waited;
    }

    private int recount() {
        return publish(policy.held());
    }

    /** Brings the ledger and the workers' view up to date. Returns how many fewer are held, if any are. */
    private int publish(int held) {
        // Before the count falls, so that a thread which is started for that reason finds the request.
        if (hasRunnable != room.size() > held) {
            hasRunnable = room.size() > held;
        }
        int before = ledger.held();
        if (held != before) {
            ledger.setHeld(held);
        }
        bypass.setTerms(policy.terms());
        if (crowded != room.size() >= CROWD) {
            crowded = room.size() >= CROWD;
        }
        // A worker that finished before it could see the count has left it to this thread to act.
        return Math.max(0, before - held) + (held > 0 && runs.reportTo(policy) ? recount() : 0);
    }

    private void dispatchReleased(int released) {
        if (released > 0) {
            dispatcher.dispatchReleased(hasRunnable);
        }
    }

    /** Ends a request that will not run. Its slot is free by the time its client hears, so that a retry finds it. */
    private void settle(Request request, @Nullable ShedReason reason, int released) {
        dispatcher.withdrawn();
        dispatchReleased(released);
        if (reason != null) {
            shedTaken(request, reason);
        }
        dispatcher.tryTerminate();
    }

    private void shedTaken(Request request, ShedReason reason) {
        if (request.end()) {
            tell(request, reason);
        }
    }

    private void tell(Request request, ShedReason reason) {
        try {
            try {
                request.countShed();
                sheds.accept(reason);
            } finally {
                request.sheddable().shed(reason);
            }
        } catch (Throwable failure) {
            monitor.log().error("a shed callback failed", failure);
        }
    }
}

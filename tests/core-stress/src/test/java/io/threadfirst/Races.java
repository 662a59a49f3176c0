package io.threadfirst;

import io.threadfirst.internal.admission.Request;
import io.threadfirst.internal.admission.Scheduler;
import io.threadfirst.internal.worker.BusyPoolsStarter;
import io.threadfirst.internal.worker.SpinningWorker;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** The races that {@link InterleavingTest} explores, one for each public method. */
public final class Races extends Scene {
    private static final long DEADLINE = 8_000;
    private static final long RETRY = 100_000_000;

    private static final RequestOptions URGENT =
            RequestOptions.defaults().withRoute("urgent", route -> route.priority(Priority.HIGH));

    // Run times, as the wake policy tells them apart.
    private static final long TINY = 0;
    private static final long BRIEF = 1_000;

    /**
     * Marks a race that has several workers and the default wake policy. With many processors, more than one of them is
     * woken or starts threads at a time, so the race is checked that way too.
     */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.METHOD)
    @interface DependsOnProcessorCount {}

    public void admissionGivesTheLastSlotToExactlyOneSubmitter() throws InterruptedException {
        var pool = pool(1, 1, 0);
        Probe first = blocking();
        Probe second = blocking();

        race(() -> first.offerTo(pool), () -> second.offerTo(pool));

        check(pool.getSubmittedCount() == 1 && pool.getPoolSize() == 1, "one fits");
    }

    public void admissionQueuesTheLoserOfARaceForTheLastThread() throws InterruptedException {
        var pool = pool(1, 1, 1);
        Probe first = blocking();
        Probe second = blocking();

        race(() -> first.offerTo(pool), () -> second.offerTo(pool));

        check(pool.getPoolSize() == 1 && pool.getQueue().size() == 1, "one runs and one waits");
    }

    @DependsOnProcessorCount
    public void admissionGivesAnIdleThreadToOneSubmitterAndANewOneToTheOther() throws InterruptedException {
        var pool = pool(1, 3, 1);
        pool.prestartCoreThread();
        Probe first = blocking();
        Probe second = blocking();

        race(() -> pool.execute(first), () -> pool.execute(second));

        first.await();
        second.await();
        check(pool.getPoolSize() == 2, "no thread is added while one is idle");
    }

    public void wakeUpReachesAWorkerThatIsAboutToPark() throws InterruptedException {
        var pool = pool(1, 1, 1);
        runInTurn(pool, 2);
    }

    public void wakeUpIsPassedOnByAWorkerThatIsAboutToBlock() throws InterruptedException {
        // After short tasks, the submitter wakes one worker and leaves the rest to it.
        var pool = pool(PoolTestBase.builder(2, 2, 1).wakePolicy(afterTasksOf(TINY, 2, false)));
        pool.prestartAllCoreThreads();
        Probe first = blocking();
        Probe second = blocking();

        pool.execute(first);
        pool.execute(second);

        first.await();
        second.await();
    }

    public void wakeUpSurvivesALeaseholderThatBlocks() throws InterruptedException {
        // After tiny tasks, one worker runs them on a lease and wakes nobody, while the other stands by.
        var pool = pool(PoolTestBase.builder(2, 2, 2).wakePolicy(afterTasksOf(TINY, 2, false)));
        pool.prestartAllCoreThreads();
        Probe first = quick();
        pool.execute(first);
        first.await();
        Probe blocker = blocking();
        Probe behind = quick();

        pool.execute(blocker);
        blocker.await();
        pool.execute(behind);

        behind.await();
    }

    public void wakeUpReachesASubmitterThatWaitsForRoom() throws InterruptedException {
        var pool = pool(1, 1, 0);

        pool.execute(quick());
        pool.getQueue().put(quick());
    }

    public void spinningEndsWithoutMissingATaskThatComesAtTheLastMoment() throws InterruptedException {
        SpinningWorker worker = spinningWorker();

        race(worker::submit, worker::awaitTask);

        check(!worker.hasWork(), "the task is taken");
    }

    public void spinningWorkerThatFindsATaskWakesAnotherForTheNext() throws InterruptedException {
        SpinningWorker worker = spinningWorker();
        // Stored before the other parks, so that this one wakes nobody and the spinner is sure of a task.
        worker.submit();
        worker.parkColleague();

        race(worker::submit, worker::awaitTask);

        check(!worker.isColleagueParked(), "some worker is searching");
    }

    private SpinningWorker spinningWorker() {
        clock.tick = SpinningWorker.HALF_A_SPIN_NANOS;
        return new SpinningWorker(afterTasksOf(BRIEF, 2, true), clock);
    }

    public void growthOnManyCoresStartsEveryThreadThatIsOwed() throws InterruptedException {
        var arrivals = new CountDownLatch(3);
        var starter = new BusyPoolsStarter(8, this::newThread, clock, arrivals::countDown);

        for (int i = 0; i < 3; i++) {
            starter.grow();
        }

        arrivals.await();
    }

    public void aFailedStartIsMadeUpForWhoeverLeftAThreadToIt() throws InterruptedException {
        failingStart = 1;
        var arrivals = new CountDownLatch(2);
        var starter = new BusyPoolsStarter(2, this::newThread, clock, arrivals::countDown);

        race(starter::grow, starter::grow);
        clock.passTime(RETRY);

        arrivals.await();
        check(starter.threads() == 3, "every counted thread exists");
    }

    public void aFailedStartOfTheOnlyThreadRefusesATaskOrRunsIt() throws InterruptedException {
        var pool = pool(0, 1, 1);
        failingStart = 1;
        Probe first = quick();
        Probe second = quick();

        race(() -> first.offerTo(pool), () -> second.offerTo(pool));
        clock.passTime(RETRY);

        first.await();
        second.await();
    }

    public void aFailedStartDuringShutdownLetsThePoolTerminate() throws InterruptedException {
        var pool = pool(1, 1, 1);
        failingStart = 1;

        race(pool::shutdown, pool::prestartCoreThread);

        check(pool.isTerminated(), "nothing is left to wait for");
    }

    public void heldRequestRunsWhenTheOneBeforeItFinishesAsItArrives() throws InterruptedException {
        var pool = pool(1, 1, 2);
        Request earlier = Requests.runElsewhere(pool, 1);
        Probe request = quick();

        race(earlier::afterCompletion, () -> Requests.admitLimited(pool, 1, request));

        request.await();
    }

    @DependsOnProcessorCount
    public void heldRequestAndATaskDoNotCountOnTheSameThread() throws InterruptedException {
        var pool = pool(2, 2, 2);
        pool.prestartCoreThread();
        Request earlier = Requests.runElsewhere(pool, 1);
        Probe request = blocking();
        Probe task = blocking();
        Requests.admitLimited(pool, 1, request);

        race(earlier::afterCompletion, () -> pool.execute(task));

        request.await();
        task.await();
    }

    public void heldRequestRunsWhenTheOneAheadOfItLeavesAsItIsLetGo() throws InterruptedException {
        var pool = pool(1, 1, 2);
        Request earlier = Requests.runElsewhere(pool, 1);
        Probe leaving = quick();
        Probe behind = quick();
        Ticket ticket = Requests.admitLimited(pool, 1, leaving);
        Requests.admitLimited(pool, 1, behind);

        race(earlier::afterCompletion, () -> leaving.withdraw(ticket));

        behind.await();
    }

    public void displacementAndWithdrawalEndARequestOnce() throws InterruptedException {
        var pool = pool(1, 1, 1);
        pool.execute(blocking());
        Probe ordinary = quick();
        Probe urgent = quick();
        Ticket ticket = pool.admit(ordinary);

        race(() -> ordinary.withdraw(ticket), () -> pool.admit(urgent, URGENT));

        check(pool.getSubmittedCount() == (urgent.hasEnded() ? 1 : 2), "the place is freed once");
    }

    public void displacementGivesOnePlaceToOneOfTwoNewcomers() throws InterruptedException {
        var pool = pool(1, 1, 1);
        pool.execute(blocking());
        pool.admit(quick());
        Probe first = quick();
        Probe second = quick();

        race(() -> pool.admit(first, URGENT), () -> pool.admit(second, URGENT));

        check(first.hasEnded() != second.hasEnded() && pool.getSubmittedCount() == 2, "one waits");
    }

    @DependsOnProcessorCount
    public void heldRequestArrivingHidesNoTaskFromARaisedMaximum() throws InterruptedException {
        var pool = pool(1, 1, 2);
        Requests.admitLimited(pool, 1, blocking());
        Probe task = quick();
        pool.execute(task);
        Probe held = quick();

        race(() -> Requests.admitLimited(pool, 1, held), () -> pool.setMaximumPoolSize(2));

        task.await();
    }

    public void bypassedRequestReachesAWorkerWhileTheLockHolderMovesIt() throws InterruptedException {
        var pool = pool(1, 1, 1);
        pool.prestartCoreThread();
        Probe request = quick();

        pool.admit(request);
        pool.engine.scheduler().oldest();

        request.await();
    }

    public void bypassedRequestEndsOnceWhenItIsWithdrawnAsItStarts() throws InterruptedException {
        var pool = pool(1, 1, 1);
        Probe request = quick();
        Ticket ticket = pool.admit(request);

        race(() -> request.withdraw(ticket), () -> Requests.runNextHere(pool));

        request.await();
    }

    public void bypassedRequestIsCountedOutWhenItFinishesAsThePolicyLooks() throws InterruptedException {
        var pool = pool(1, 1, 1);
        Request request = Requests.passElsewhere(pool);
        Scheduler scheduler = pool.engine.scheduler();

        race(request::afterCompletion, scheduler::oldest);

        check(Requests.countedAsRunning(pool) == 0, "its finish is heard exactly once");
    }

    public void bypassedRequestRunsWhenItArrivesAsTheWayCloses() throws InterruptedException {
        var pool = pool(1, 1, 2);
        Request earlier = Requests.runElsewhere(pool, 1);
        Probe held = quick();
        Probe request = quick();

        race(() -> Requests.admitLimited(pool, 1, held), () -> pool.admit(request));

        request.await();
        earlier.afterCompletion();
    }

    public void aTicketEndsOnceWhenItsClientLeavesAsItIsOffered() throws InterruptedException {
        var pool = pool(1, 1, 1);
        pool.execute(blocking());
        Probe request = quick();
        GateTicket ticket = new RequestGate(pool, GateOptions.defaults()).ticketFor(request);

        race(() -> ticket.shed(ShedReason.EXPIRED), () -> ticket.offer(null, "/", name -> null));

        check(pool.getSubmittedCount() == 1, "nothing waits for a client who has left");
    }

    public void retirementOfTheOnlyThreadStrandsNothing() throws InterruptedException {
        var pool = pool(0, 1, 1);
        runInTurn(pool, 2);
    }

    @DependsOnProcessorCount
    public void retirementBesideABlockedWorkerStrandsNothing() throws InterruptedException {
        var pool = pool(1, 2, 1);
        pool.execute(blocking());
        runInTurn(pool, 2);
    }

    @DependsOnProcessorCount
    public void retirementOfTwoThreadsAtOnceLeavesTheMinimum() throws InterruptedException {
        var pool = pool(1, 2, 0);
        Probe exit = quick();
        var exits = new AtomicInteger();
        pool.addThreadExitHook(() -> {
            if (exits.incrementAndGet() == 1) {
                exit.run();
            }
        });
        pool.execute(blocking());
        pool.execute(blocking());

        unblock();

        exit.await();
        check(pool.getPoolSize() == 1, "the minimum stays");
    }

    @DependsOnProcessorCount
    public void aRaisedMaximumReachesATaskThatIsBeingQueued() throws InterruptedException {
        var pool = pool(1, 1, 1);
        pool.execute(blocking());
        Probe task = quick();

        race(() -> pool.setMaximumPoolSize(2), () -> pool.execute(task));

        task.await();
    }

    public void cancellingAndStartingSettleATaskOnce() throws InterruptedException {
        var pool = pool(1, 1, 1);

        Future<?> future = pool.submit(() -> {});
        future.cancel(false);

        Probe next = quick();
        pool.execute(next);
        next.await();
    }

    public void expiryAndStartEndARequestOnce() throws InterruptedException {
        var pool = pool(PoolTestBase.builder(1, 1, 1).maxQueueWait(Duration.ofNanos(DEADLINE)));
        Probe request = quick();

        pool.admit(request);
        clock.passTime(DEADLINE);

        request.await();
    }

    public void expiryAndWithdrawalEndARequestOnce() throws InterruptedException {
        var pool = pool(PoolTestBase.builder(1, 1, 1).maxQueueWait(Duration.ofNanos(DEADLINE)));
        pool.execute(blocking());
        Probe request = quick();
        Ticket ticket = pool.admit(request);

        race(() -> clock.passTime(DEADLINE), () -> request.withdraw(ticket));

        check(pool.getSubmittedCount() == 1, "the slot is freed once");
    }

    public void expiryWatchesARequestThatArrivesAsTheAlarmRings() throws InterruptedException {
        var pool = pool(PoolTestBase.builder(1, 1, 2).maxQueueWait(Duration.ofNanos(DEADLINE)));
        pool.execute(blocking());
        pool.admit(quick());
        Probe late = quick();

        race(() -> clock.passTime(DEADLINE), () -> pool.admit(late));
        clock.passTime(DEADLINE);

        check(pool.getSubmittedCount() == 1 && !late.ran, "both expire while the worker is stuck");
    }

    public void expiryWatchesAShortTimeoutThatArrivesAsTheAlarmIsSet() throws InterruptedException {
        var pool = pool(1, 1, 2);
        pool.execute(blocking());
        Probe patient = quick();
        Probe hasty = quick();
        RequestOptions brief = RequestOptions.defaults().withTimeout(Duration.ofNanos(DEADLINE));

        race(() -> pool.admit(hasty, brief), () -> pool.admit(patient));
        clock.passTime(DEADLINE);

        check(pool.getSubmittedCount() == 2, "the later deadline does not hide the earlier one");
    }

    public void shutdownRunsOrRefusesATaskThatIsBeingSubmitted() throws InterruptedException {
        var pool = pool(1, 1, 1);
        pool.prestartCoreThread();
        Probe task = quick();

        race(pool::shutdown, () -> task.offerTo(pool));
    }

    public void shutdownNowHandsBackOrInterruptsATaskThatIsBeingSubmitted() throws InterruptedException {
        var pool = pool(1, 1, 1);
        Probe task = blocking();

        Runnable stop = () -> {
            if (!pool.shutdownNow().isEmpty()) {
                task.handBack();
            }
        };

        race(stop, () -> task.offerTo(pool));

        pool.close();
    }

    public void closingAGateShedsARequestThatIsBeingAdmitted() throws InterruptedException {
        var pool = pool(1, 1, 1);
        var gate = new RequestGate(pool, GateOptions.defaults());
        pool.execute(blocking());
        Probe request = quick();

        race(gate::close, () -> gate.admit("/", request));

        check(pool.getSubmittedCount() == 1, "nothing waits behind a closed gate");
    }
}

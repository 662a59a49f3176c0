package io.threadfirst.netty;

import static io.threadfirst.waiting.Eventually.PATIENCE;
import static io.threadfirst.waiting.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.EventExecutorGroup;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.OrderedEventExecutor;
import io.netty.util.concurrent.ScheduledFuture;
import io.threadfirst.netty.internal.group.SerialExecutor;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class GroupTest extends NettyFixture {
    private final EventExecutorGroup group = ThreadFirstNetty.group(pool(2, 0));

    private Future<?> block(EventExecutor executor) {
        return executor.submit(() -> {
            awaitRelease();
            return null;
        });
    }

    @SuppressWarnings("deprecation") // Netty 4.2 deprecates the call that the group exists for
    private void serveLines() {
        serve(pipeline -> OffloadTest.lines(pipeline).addLast(group, new SimpleChannelInboundHandler<ByteBuf>() {
            @Override
            protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) throws InterruptedException {
                String line = frame.toString(UTF_8);
                handled.add(line);
                if (line.equals("block")) {
                    awaitRelease();
                }
                OffloadTest.reply(context, line + " " + pool.isWorkerThread());
            }

            @Override
            public void channelInactive(ChannelHandlerContext context) {
                handled.add("inactive");
            }
        }));
    }

    @Test
    void oneBlockedChannelDelaysNoOther() throws Exception {
        serveLines();
        connect().send("block\n");
        awaitHandled(1);

        for (int i = 0; i < 20; i++) {
            assertThat(connect().send(i + "\n").line()).isEqualTo(i + " true");
        }
    }

    @Test
    void aFullPoolLosesNoEventAndKeepsTheirOrder() throws Exception {
        fillThreads();
        serveLines();

        connect().send("a\nb\n").close();
        eventually(() -> assertThat(accepted).isNotEmpty().noneMatch(Channel::isRegistered));

        assertThat(handled).isEmpty();
        assertThat(pool.stats().channelBacklog()).isGreaterThanOrEqualTo(3);
        release();
        eventually(() -> assertThat(handled).containsExactly("a", "b", "inactive"));
        assertThat(pool.stats().rejected()).isZero();
    }

    @Test
    void onlyTheDrainingThreadIsInTheEventLoop() throws Exception {
        EventExecutor executor = group.next();
        EventExecutor other = group.next();

        Thread worker = executor.submit(Thread::currentThread).get();

        assertThat(executor.submit(() -> executor.inEventLoop() && !other.inEventLoop())
                        .get())
                .isTrue();
        assertThat(executor.inEventLoop()).isFalse();
        eventually(() -> assertThat(executor.inEventLoop(worker)).isFalse());
        assertThat(executor instanceof OrderedEventExecutor).isTrue();
    }

    @Test
    void aTaskSubmittedJustAsADrainEndsIsNeitherLostNorRunAlongside() {
        EventExecutor executor = group.next();
        AtomicInteger started = new AtomicInteger();
        AtomicInteger strays = new AtomicInteger();

        for (int round = 1; round <= 10_000; round++) {
            executor.execute(() -> {
                started.incrementAndGet();
                if (!executor.inEventLoop()) {
                    strays.incrementAndGet();
                }
            });
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            while (started.get() < round) {
                if (System.nanoTime() - deadline > 0) {
                    throw new AssertionError("round " + round + " was lost");
                }
                Thread.onSpinWait();
            }
        }

        assertThat(strays).hasValue(0);
    }

    @Test
    void aBusyChannelGivesItsThreadBackAfterABatch() throws Exception {
        pool.reconfigure(limits -> limits.minThreads(1).maxThreads(1));
        fillThreads();
        EventExecutor busy = group.next();
        AtomicInteger done = new AtomicInteger();
        for (int i = 0; i < 1_000; i++) {
            busy.execute(done::incrementAndGet);
        }

        Future<Integer> seen = group.next().submit(done::get);
        release();

        assertThat(seen.get()).isEqualTo(SerialExecutor.BATCH);
    }

    @Test
    void aTaskThatThrowsOrInterruptsItselfDoesNotAffectTheNext() throws Exception {
        EventExecutor executor = group.next();
        Future<?> blocked = block(executor);
        executor.execute(() -> {
            Thread.currentThread().interrupt();
            throw new StackOverflowError("task");
        });
        Future<Boolean> interrupted = executor.submit(Thread::interrupted);

        release();

        blocked.sync();
        assertThat(interrupted.get()).isFalse();
        assertThat(log.takeFailure()).hasMessage("task");
    }

    @Test
    void aRefusalByThePoolDoesNotWedgeTheExecutor() throws Exception {
        EventExecutor executor = group.next();
        pool.setThreadFactory(work -> null);
        assertThatThrownBy(() -> executor.execute(() -> handled.add("refused")))
                .isInstanceOf(RejectedExecutionException.class);

        assertThat(log.takeFailure()).hasMessage("the thread factory returned null");
        pool.setThreadFactory(Thread::new);

        assertThat(executor.submit(() -> "ran").get()).isEqualTo("ran");
        assertThat(handled).isEmpty();
    }

    @Test
    void acceptedTasksOutliveThePoolsShutdown() throws Exception {
        EventExecutor executor = group.next();
        Future<?> last = block(executor);
        for (int i = 0; i < 100; i++) {
            last = executor.submit(() -> handled.add(""));
        }

        pool.shutdown();
        release();

        last.sync();
        assertThat(handled).hasSize(100);
    }

    @Test
    void scheduledTasksRunOnTheirExecutorAndCanBeCancelled() throws Exception {
        EventExecutor executor = group.next();
        ScheduledFuture<?> distant = executor.schedule(() -> {}, 2, HOURS);
        AtomicInteger atRate = new AtomicInteger();
        AtomicInteger afterDelay = new AtomicInteger();
        ScheduledFuture<?> ticking = executor.scheduleAtFixedRate(atRate::incrementAndGet, 0, 1, MILLISECONDS);
        ScheduledFuture<?> failing = executor.scheduleWithFixedDelay(
                () -> Objects.checkIndex(afterDelay.incrementAndGet(), 3), 0, 1, MILLISECONDS);

        assertThat(executor.schedule(() -> executor.inEventLoop(), 5, MILLISECONDS)
                        .get())
                .isTrue();
        assertThat(failing.await().cause()).isInstanceOf(IndexOutOfBoundsException.class);
        assertThat(distant.getDelay(HOURS)).isOne();
        assertThat(distant.cancel(false)).isTrue();
        eventually(() -> assertThat(atRate.get()).isGreaterThan(3));
        assertThat(ticking.cancel(false)).isTrue();
        int ticks = executor.submit(atRate::get).get();
        assertThat(executor.schedule(atRate::get, 20, MILLISECONDS).get()).isEqualTo(ticks);
        assertThat(afterDelay).hasValue(3);
    }

    @Test
    void shutdownTakesTasksUntilQuietAndThenTerminates() throws Exception {
        EventExecutor executor = group.next();
        ScheduledFuture<?> distant = executor.schedule(() -> {}, 1, HOURS);
        Future<?> running = block(executor);

        Future<?> terminated = group.shutdownGracefully(20, 60_000, MILLISECONDS);

        assertThat(group.isShuttingDown()).isTrue();
        assertThat(distant.isCancelled()).isTrue();
        assertThat(group.awaitTermination(100, MILLISECONDS)).isFalse();
        assertThat(group.next().submit(() -> "late").get()).isEqualTo("late");
        release();
        terminated.sync();
        assertThat(running.isSuccess() && executor.isTerminated()).isTrue();
        assertThatThrownBy(() -> executor.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
        assertThat(pool.isShutdown()).isFalse();
    }

    @Test
    void pastItsTimeoutAShutdownRefusesTasksButWaitsForTheAcceptedOnes() throws Exception {
        Future<?> running = block(group.next());

        Future<?> terminated = group.shutdownGracefully(0, 10, MILLISECONDS);

        eventually(() -> assertThat(group.isShutdown()).isTrue());
        assertThat(terminated.isDone()).isFalse();
        release();
        terminated.sync();
        assertThat(running.isSuccess()).isTrue();
    }
}

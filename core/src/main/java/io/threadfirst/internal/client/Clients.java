package io.threadfirst.internal.client;

import io.threadfirst.internal.engine.Engine;
import io.threadfirst.internal.observe.Counts;
import io.threadfirst.internal.observe.Holdings;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** What all the gates on one pool share: its byte budget, its watchdog, and the lanes that show in its statistics. */
public final class Clients {
    private final ByteBudget budget;
    private final Watchdog watchdog;
    /** A lane is here once for each gate that has added it. */
    private final List<Engine> sideLanes = new CopyOnWriteArrayList<>();

    public Clients(Engine pool) {
        this.budget =
                new ByteBudget(pool.settings(), pool.clock(), pool.monitor().log());
        this.watchdog = new Watchdog(pool.monitor(), pool.clock(), budget, new ThreadShortfall(pool));
    }

    public ByteBudget budget() {
        return budget;
    }

    public Watchdog watchdog() {
        return watchdog;
    }

    public void addSideLane(Engine lane) {
        sideLanes.add(lane);
    }

    public void removeSideLane(Engine lane) {
        sideLanes.remove(lane);
    }

    public Holdings holdings() {
        List<Counts> lanes = sideLanes.stream()
                .distinct()
                .map(lane -> lane.ledger().counts())
                .toList();
        return new Holdings(
                budget.held(),
                lanes.stream().mapToInt(Counts::busy).sum(),
                lanes.stream().mapToInt(Counts::backlog).sum());
    }
}

package io.threadfirst.internal.admission;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tenants that have requests waiting or running. One that has none is forgotten. */
final class Tenants {
    private final Map<String, Tenant> byName = new HashMap<>();
    private final Tenant anonymous = new Tenant(null);

    static final class Tenant {
        private final @Nullable String name;
        private int requests;
        private int running;
        private long lastTurn;

        private Tenant(@Nullable String name) {
            this.name = name;
        }

        boolean isAnonymous() {
            return name == null;
        }

        int running() {
            return running;
        }

        /** Returns whether this tenant holds fewer threads than another, or as many and has had no turn for longer. */
        boolean precedes(Tenant other) {
            return running != other.running ? running < other.running : lastTurn < other.lastTurn;
        }

        void started(long turn) {
            running++;
            lastTurn = turn;
        }

        void finished() {
            running--;
        }
    }

    Tenant anonymous() {
        return anonymous;
    }

    @Nullable
    Tenant find(@Nullable String name) {
        return name == null ? anonymous : byName.get(name);
    }

    Tenant enter(@Nullable String name) {
        Tenant tenant = name == null ? anonymous : byName.computeIfAbsent(name, Tenant::new);
        tenant.requests++;
        return tenant;
    }

    void leave(Tenant tenant) {
        if (--tenant.requests == 0 && tenant.name != null) {
            byName.remove(tenant.name);
        }
    }
}

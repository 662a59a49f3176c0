package io.threadfirst.internal.settings;

import java.util.function.Consumer;

/** A pool's current {@link Settings}. */
public final class LiveSettings {
    private final String pool;
    private volatile Settings current;

    public LiveSettings(String pool, Settings initial) {
        this.pool = pool;
        this.current = initial;
    }

    public Settings get() {
        return current;
    }

    /** Applies a change whole, or throws and changes nothing. Returns the settings as they were. */
    public synchronized Settings change(Consumer<SettingsDraft> change) {
        Settings before = current;
        SettingsDraft draft = new SettingsDraft(pool, before);
        change.accept(draft);
        current = draft.toSettings(false);
        return before;
    }
}

package io.threadfirst.recipes.dropwizard;

import io.dropwizard.core.setup.Environment;
import io.dropwizard.lifecycle.AutoCloseableManager;
import io.threadfirst.GateOptions;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.jetty.ThreadFirstJetty;

/** The lines for {@code Application.run}. */
final class DropwizardRecipe {
    private DropwizardRecipe() {}

    static ThreadFirstExecutor install(Environment environment) {
        ThreadFirstExecutor pool = ThreadFirstExecutor.builder("web").build();
        GateOptions options = GateOptions.defaults().withExemptPaths("/health-check", "/application/health-check");
        environment.getApplicationContext().insertHandler(ThreadFirstJetty.gate(pool, options));
        environment.lifecycle().manage(new AutoCloseableManager(pool::shutdownNow));
        return pool;
    }
}

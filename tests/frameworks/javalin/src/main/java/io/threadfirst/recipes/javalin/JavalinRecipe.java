package io.threadfirst.recipes.javalin;

import io.javalin.config.JavalinConfig;
import io.threadfirst.GateOptions;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.jetty.ThreadFirstJetty;

/** The settings for {@code Javalin.create}. */
final class JavalinRecipe {
    private JavalinRecipe() {}

    static void configure(JavalinConfig config, ThreadFirstExecutor pool) {
        GateOptions options = GateOptions.defaults().withExemptPaths("/health");
        config.jetty.threadPool = ThreadFirstJetty.threadPool(pool);
        config.jetty.modifyServer(server -> server.insertHandler(ThreadFirstJetty.gate(pool, options)));
        config.events.serverStopped(pool::shutdownNow);
    }
}

package io.threadfirst.recipes.javalin;

import io.javalin.Javalin;
import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.recipes.Backend;
import io.threadfirst.recipes.WebRecipeContract;

class JavalinRecipeTest extends WebRecipeContract {
    @Override
    protected App start(Backend backend) {
        ThreadFirstExecutor pool = ThreadFirstExecutor.builder("web").build();
        Javalin app = Javalin.create(config -> {
                    JavalinRecipe.configure(config, pool);
                    config.startup.startupWatcherEnabled = false;
                    config.routes.get("/health", ctx -> ctx.result("up"));
                    config.routes.get("/slow", ctx -> ctx.result(backend.call()));
                    config.routes.get(
                            "/later",
                            ctx -> ctx.future(() -> backend.callAsync().thenAccept(ctx::result)));
                })
                .start("127.0.0.1", 0);
        return new App(app.port(), pool, "/health", app::stop);
    }
}

package io.threadfirst.recipes.spring;

import io.threadfirst.ThreadFirstExecutor;
import io.threadfirst.recipes.Backend;
import io.threadfirst.recipes.WebRecipeContract;
import java.util.List;

/** An application that installs the adapter itself works as before, even with the starter beside it. */
class OwnInstallationTest extends WebRecipeContract {
    @Override
    protected App start(Backend backend) {
        // A second gate would show, since it would let only one request in.
        var context = Shop.run(backend, List.of(OwnInstallation.class), "threadfirst.max-threads=1");
        return new App(
                Shop.portOf(context),
                context.getBean("webPool", ThreadFirstExecutor.class),
                "/actuator/health",
                context::close);
    }
}

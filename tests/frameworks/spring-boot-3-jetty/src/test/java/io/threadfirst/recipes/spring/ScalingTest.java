package io.threadfirst.recipes.spring;

import io.threadfirst.recipes.Backend;
import io.threadfirst.recipes.WebRecipeContract;
import java.util.List;

class ScalingTest extends WebRecipeContract {
    @Override
    protected App start(Backend backend) {
        var context = Shop.run(backend, List.of());
        return new App(Shop.portOf(context), Shop.poolOf(context), "/actuator/health", context::close);
    }
}

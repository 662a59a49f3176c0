package io.threadfirst.spring;

import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.web.servlet.config.annotation.AsyncSupportConfigurer;

/**
 * Spring MVC's executor. A {@code Callable} or a streaming body stays on the thread that its request was admitted to, so it
 * never waits a second time, and is protected as a plain controller is.
 */
final class ControllerExecutor implements AsyncTaskExecutor {
    private static final Set<Class<?>> UNWRAPPED =
            Set.of(ThreadPoolTaskExecutor.class, SimpleAsyncTaskExecutor.class, AsyncMethodExecutor.class);

    private final AsyncTaskExecutor others;
    private final TaskDecorator decorator;

    private ControllerExecutor(AsyncTaskExecutor others) {
        this.others = others;
        this.decorator = BootsExecutor.decoratorOf(others);
    }

    /** Leaves alone an executor that the application has chosen, or has wrapped to carry its own context. */
    static void install(AsyncSupportConfigurer mvc, ConfigurableListableBeanFactory beans) {
        if (!beans.containsBean(BootsExecutor.NAME)) {
            mvc.setTaskExecutor(new ControllerExecutor(new SimpleAsyncTaskExecutor("MvcAsync")));
        } else if (BootsExecutor.isIn(beans)
                && beans.getBean(BootsExecutor.NAME) instanceof AsyncTaskExecutor boots
                && UNWRAPPED.contains(boots.getClass())) {
            mvc.setTaskExecutor(new ControllerExecutor(boots));
        }
    }

    @Override
    public Future<?> submit(Runnable task) {
        if (!WebPool.canContinue()) {
            return others.submit(task);
        }
        FutureTask<?> future = new FutureTask<>(task, null);
        WebPool.continueWith(decorator.decorate(future));
        return future;
    }

    /** MVC sends a reactive stream's items this way. They come from any thread, another request's included. */
    @Override
    public void execute(Runnable task) {
        others.execute(task);
    }
}

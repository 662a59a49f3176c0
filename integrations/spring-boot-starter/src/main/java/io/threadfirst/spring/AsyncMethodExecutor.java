package io.threadfirst.spring;

import io.threadfirst.PoolBuilder;
import io.threadfirst.ThreadFirstExecutor;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.task.ThreadPoolTaskExecutorBuilder;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** Boot's executor with a thread-first pool inside. Its type, properties, customizers and life cycle stay as they were. */
@SuppressWarnings("serial")
final class AsyncMethodExecutor extends ThreadPoolTaskExecutor {
    AsyncMethodExecutor(ThreadPoolTaskExecutorBuilder boots) {
        boots.configure(this);
    }

    /** Takes the place of Boot's definition, so that whatever Boot wires to that name stays wired. */
    static void install(ConfigurableListableBeanFactory beans) {
        if (!BootsExecutor.isIn(beans)) {
            ApplicationLog.get()
                    .warn("threadfirst.async-methods has no effect: the application has an executor of its own");
        } else if (beans.getType(BootsExecutor.NAME) == ThreadPoolTaskExecutor.class) {
            // Otherwise it starts a virtual thread for each task, and never queues.
            BeanDefinitionRegistry registry = (BeanDefinitionRegistry) beans;
            RootBeanDefinition ours = new RootBeanDefinition(AsyncMethodExecutor.class);
            ours.setLazyInit(true);
            registry.removeBeanDefinition(BootsExecutor.NAME);
            registry.registerBeanDefinition(BootsExecutor.NAME, ours);
        }
    }

    @Override
    protected ExecutorService initializeExecutor(ThreadFactory threads, RejectedExecutionHandler onFull) {
        if (getMaxPoolSize() == Integer.MAX_VALUE) {
            // Boot's default, which its endless queue keeps from ever applying.
            setMaxPoolSize(PoolSettings.unsetMaximum(getCorePoolSize()));
        }
        DirectFieldAccessor fields = new DirectFieldAccessor(this);
        PoolBuilder builder = ThreadFirstExecutor.builder("async")
                .logger(ApplicationLog.INSTANCE)
                .minThreads(getCorePoolSize())
                .maxThreads(getMaxPoolSize())
                .queueCapacity(Math.max(0, getQueueCapacity()))
                .keepAlive(Duration.ofSeconds(getKeepAliveSeconds()))
                .allowCoreThreadTimeOut(Boolean.TRUE.equals(fields.getPropertyValue("allowCoreThreadTimeOut")))
                .threadFactory(threads)
                .rejectionPolicy(onFull)
                .taskDecorator(BootsExecutor.decoratorOf(this)::decorate);
        ThreadFirstExecutor pool = new ThreadFirstExecutor(builder) {
            @Override
            protected void beforeExecute(Thread thread, Runnable task) {
                AsyncMethodExecutor.this.beforeExecute(thread, task);
            }

            @Override
            protected void afterExecute(Runnable task, @Nullable Throwable failure) {
                AsyncMethodExecutor.this.afterExecute(task, failure);
            }
        };
        // The superclass's getters and setters all go to this field.
        fields.setPropertyValue("threadPoolExecutor", pool);
        return pool;
    }
}

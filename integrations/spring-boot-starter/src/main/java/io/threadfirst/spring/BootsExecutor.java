package io.threadfirst.spring;

import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.ContextPropagatingTaskDecorator;

/** What is known about the executor that Boot defines when the application has none. */
final class BootsExecutor {
    static final String NAME = "applicationTaskExecutor";

    private BootsExecutor() {}

    /** Returns whether the bean of that name is Boot's, or the one that has replaced it. */
    static boolean isIn(ConfigurableListableBeanFactory beans) {
        if (!beans.containsBeanDefinition(NAME)) {
            return false;
        }
        BeanDefinition definition = beans.getBeanDefinition(NAME);
        return String.valueOf(definition.getFactoryBeanName()).startsWith("org.springframework.boot.")
                || AsyncMethodExecutor.class.getName().equals(definition.getBeanClassName());
    }

    /** Returns an executor's own decorator, inside those that carry the trace context. */
    static TaskDecorator decoratorOf(Object executor) {
        // Beans and customizers can both set it, and it has no getter.
        DirectFieldAccessor fields = new DirectFieldAccessor(executor);
        TaskDecorator own = fields.getPropertyValue("taskDecorator") instanceof TaskDecorator set ? set : task -> task;
        TaskDecorator micrometer = ClassPath.has("io.micrometer.context.ContextSnapshotFactory")
                ? new ContextPropagatingTaskDecorator()
                : task -> task;
        return task -> AgentContext.carry(micrometer.decorate(own.decorate(task)));
    }
}

package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.Test;

/** The superclass never has a task or a thread, so an inherited method would answer for an empty pool. */
class InheritedMethodsTest {
    private static final Set<String> EMPTY_HOOKS = Set.of("beforeExecute", "afterExecute", "terminated", "finalize");

    @Test
    void everyMethodThatTouchesTheSuperclassStateIsOverridden() {
        assertThat(Arrays.stream(ThreadPoolExecutor.class.getDeclaredMethods())
                        .filter(method ->
                                Modifier.isPublic(method.getModifiers()) || Modifier.isProtected(method.getModifiers()))
                        .filter(method -> !EMPTY_HOOKS.contains(method.getName())))
                .hasSizeGreaterThan(25)
                .allMatch(InheritedMethodsTest::isOverridden);
    }

    private static boolean isOverridden(Method inherited) {
        return Arrays.stream(ThreadFirstExecutor.class.getDeclaredMethods())
                .anyMatch(method -> method.getName().equals(inherited.getName())
                        && Arrays.equals(method.getParameterTypes(), inherited.getParameterTypes()));
    }
}

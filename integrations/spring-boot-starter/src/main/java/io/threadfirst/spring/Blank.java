package io.threadfirst.spring;

import java.lang.reflect.Array;
import java.lang.reflect.Proxy;

/** Makes objects whose every method does nothing, and returns null, false or zero. */
final class Blank {
    private Blank() {}

    static <T> T of(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            Class<?> result = method.getReturnType();
            return result.isPrimitive() && result != void.class ? Array.get(Array.newInstance(result, 1), 0) : null;
        }));
    }
}

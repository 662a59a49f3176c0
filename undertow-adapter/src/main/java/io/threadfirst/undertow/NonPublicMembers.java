package io.threadfirst.undertow;

import static java.util.Objects.requireNonNull;

import io.undertow.Undertow;
import io.undertow.Version;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * Reaches the members of Undertow and XNIO that the adapter needs and that are not public. Callers keep them in
 * constants, which {@link SupportedVersions} resolves at start-up.
 */
final class NonPublicMembers {
    private NonPublicMembers() {}

    static Class<?> type(String name) {
        try {
            return Class.forName(name, false, Undertow.class.getClassLoader());
        } catch (ClassNotFoundException e) {
            throw unsupported(name, e);
        }
    }

    static Method method(Class<?> type, String name) {
        try {
            Method method = type.getDeclaredMethod(name);
            method.setAccessible(true);
            return method;
        } catch (NoSuchMethodException e) {
            throw unsupported(type.getName() + "." + name, e);
        }
    }

    static Field field(Class<?> type, String name) {
        Field field = fieldIfAny(type, name);
        if (field == null) {
            throw unsupported(type.getName() + "." + name, null);
        }
        return field;
    }

    /** For a field that came with a behaviour that older versions lack. */
    static @Nullable Field fieldIfAny(Class<?> type, String name) {
        try {
            Field field = type.getDeclaredField(name);
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException absent) {
            return null;
        }
    }

    static @Nullable Object call(Method method, Object target, Object... arguments) {
        try {
            return method.invoke(target, arguments);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(method + " failed", e);
        }
    }

    static @Nullable Object get(Field field, @Nullable Object target) {
        try {
            return field.get(target);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("cannot read " + field, e);
        }
    }

    static <T> T get(Field field, @Nullable Object target, Class<T> type) {
        return type.cast(requireNonNull(get(field, target), field.getName()));
    }

    static void set(Field field, Object target, Object value) {
        try {
            field.set(target, value);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("cannot write " + field, e);
        }
    }

    private static IllegalStateException unsupported(String member, @Nullable Exception cause) {
        return new IllegalStateException(
                "ThreadFirst cannot run on Undertow " + Version.getVersionString() + ", which has no " + member, cause);
    }
}

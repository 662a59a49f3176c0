package io.threadfirst.jetty;

import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.UnaryOperator;
import org.eclipse.jetty.http2.FlowControlStrategy;
import org.eclipse.jetty.http2.server.AbstractHTTP2ServerConnectionFactory;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.util.Jetty;
import org.jspecify.annotations.Nullable;

/**
 * Puts {@link Http2Uploads} and {@link Http2FloodGuard} around whatever flow control and rate control a connector has.
 * The types of the second moved to another package in Jetty 12.1.11, so they are reached by reflection.
 *
 * <p>HTTP/2 is optional, so this class and the others named for it must be loaded only where it is spoken.
 */
final class Http2Hooks {
    /** Jetty has no way from a connection to its rate control. A guard lives as long as its connection's parser. */
    private static final Map<EndPoint, WeakReference<Http2FloodGuard>> GUARDS =
            Collections.synchronizedMap(new WeakHashMap<>());

    private Http2Hooks() {}

    /** Does nothing the second time, as after a restart. */
    static void install(ConnectionFactory factory) {
        if (factory instanceof AbstractHTTP2ServerConnectionFactory http2
                && !(http2.getFlowControlStrategyFactory() instanceof Metered)) {
            try {
                wrapRateControl(http2);
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException("cannot reach the HTTP/2 rate control of Jetty " + Jetty.VERSION, e);
            }
            http2.setFlowControlStrategyFactory(new Metered(http2, http2.getFlowControlStrategyFactory()));
        }
    }

    static @Nullable Http2FloodGuard guardOf(Connection connection) {
        WeakReference<Http2FloodGuard> guard = GUARDS.get(connection.getEndPoint());
        return guard == null ? null : guard.get();
    }

    private static void wrapRateControl(AbstractHTTP2ServerConnectionFactory http2)
            throws ReflectiveOperationException {
        Method getter = AbstractHTTP2ServerConnectionFactory.class.getMethod("getRateControlFactory");
        Class<?> factoryType = getter.getReturnType();
        Method setter = AbstractHTTP2ServerConnectionFactory.class.getMethod("setRateControlFactory", factoryType);
        Method create = factoryType.getMethod("newRateControl", EndPoint.class);
        Method onEvent = create.getReturnType().getMethod("onEvent", Object.class);
        Object original = getter.invoke(http2);
        setter.invoke(http2, implement(create, endPoint -> {
            Object control = call(create, original, endPoint);
            Http2FloodGuard guard = new Http2FloodGuard(
                    event -> control == null || Objects.equals(call(onEvent, control, event), true));
            GUARDS.put((EndPoint) endPoint, new WeakReference<>(guard));
            return implement(onEvent, guard::onEvent);
        }));
    }

    /** Implements an interface that has one method, of one argument. */
    private static Object implement(Method method, UnaryOperator<Object> body) {
        Class<?> type = method.getDeclaringClass();
        InvocationHandler handler = (proxy, called, arguments) -> switch (called.getName()) {
            case "equals" -> proxy == arguments[0];
            case "hashCode" -> System.identityHashCode(proxy);
            case "toString" -> Http2FloodGuard.class.getSimpleName();
            default ->
                called.equals(method)
                        ? body.apply(arguments[0])
                        : InvocationHandler.invokeDefault(proxy, called, arguments);
        };
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
    }

    private static @Nullable Object call(Method method, Object target, Object argument) {
        try {
            return method.invoke(target, argument);
        } catch (IllegalAccessException | InvocationTargetException e) {
            throw new IllegalStateException(e);
        }
    }

    private record Metered(AbstractHTTP2ServerConnectionFactory http2, FlowControlStrategy.Factory original)
            implements FlowControlStrategy.Factory {
        @Override
        public FlowControlStrategy newFlowControlStrategy() {
            return new Http2Uploads(original.newFlowControlStrategy(), http2.getInputBufferSize());
        }
    }
}

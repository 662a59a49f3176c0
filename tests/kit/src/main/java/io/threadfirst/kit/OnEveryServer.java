package io.threadfirst.kit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.AnnotationBasedArgumentsProvider;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.ArgumentsSource;
import org.junit.jupiter.params.support.ParameterDeclarations;

/** Runs a test class once for each server and protocol. {@code -Dserver=jetty} runs only that server. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedClass(name = "{0} {1}")
@ArgumentsSource(OnEveryServer.Combinations.class)
public @interface OnEveryServer {
    Protocol[] value() default {Protocol.HTTP1, Protocol.HTTP2};

    /** Whether Netty's streaming form runs too. */
    boolean streaming() default false;

    final class Combinations extends AnnotationBasedArgumentsProvider<OnEveryServer> {
        @Override
        protected Stream<Arguments> provideArguments(
                ParameterDeclarations parameters, ExtensionContext context, OnEveryServer annotation) {
            String wanted = System.getProperty("server", "").toUpperCase(Locale.ROOT);
            return Stream.of(Stack.values())
                    .filter(stack -> stack.name().startsWith(wanted))
                    .filter(stack -> stack != Stack.NETTY_STREAMING || annotation.streaming())
                    .flatMap(stack -> Stream.of(annotation.value()).map(protocol -> Arguments.of(stack, protocol)));
        }
    }
}

package io.threadfirst.internal.observe;

import java.util.List;

/** Tells whose code a stack frame is in. */
final class Frames {
    /** Nothing marks a class as the application's, so it is whatever is not in one of these. */
    private static final List<String> LIBRARIES = List.of("""
            ch.qos.logback. com.datastax. com.fasterxml. com.google.common. com.google.cloud. com.google.api.
            com.mchange. com.microsoft.sqlserver. com.mongodb. com.mysql. com.rabbitmq. com.sun. com.zaxxer.
            dev.failsafe. feign. groovy. io.agroal. io.dropwizard. io.github.resilience4j. io.grpc. io.javalin.
            io.lettuce. io.micrometer. io.netty. io.opentelemetry. io.reactivex. io.threadfirst.internal.
            io.threadfirst.jetty. io.threadfirst.netty. io.threadfirst.undertow. io.undertow. jakarta. javax. jdk.
            kotlin. kotlinx. okhttp3. okio. oracle. org.apache. org.aspectj. org.eclipse. org.elasticsearch.
            org.glassfish. org.h2. org.hibernate. org.jboss. org.jdbi. org.jooq. org.mariadb. org.mybatis.
            org.postgresql. org.redisson. org.slf4j. org.springframework. org.sqlite. org.xnio. reactor.
            redis.clients. retrofit2. scala. software.amazon. tools.jackson.
            """.split("\\s+"));

    private Frames() {}

    static boolean isJdk(StackTraceElement frame) {
        String module = frame.getModuleName();
        return module != null && (module.startsWith("java.") || module.startsWith("jdk."));
    }

    /** A generated proxy has the name of the application's class, but no line of its code. */
    static boolean isApplications(StackTraceElement frame) {
        String type = frame.getClassName();
        return !isJdk(frame)
                && !type.contains("$$")
                && !type.contains("$Proxy")
                && !type.contains("$HibernateProxy")
                && LIBRARIES.stream().noneMatch(type::startsWith);
    }
}

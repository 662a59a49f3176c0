package io.threadfirst.spring;

import org.springframework.util.ClassUtils;

/** Tells which of the optional libraries the application has. */
final class ClassPath {
    private ClassPath() {}

    static boolean has(String type) {
        return ClassUtils.isPresent(type, ClassPath.class.getClassLoader());
    }
}

package io.threadfirst.spring;

/** Whose thread properties apply. */
enum ServerKind {
    JETTY,
    UNDERTOW,
    OTHER;

    /** Returns the likely server, for a pool that the application asks for before there is one. */
    static ServerKind onClassPath() {
        if (ClassPath.has("org.eclipse.jetty.server.Server")) {
            return JETTY;
        }
        return ClassPath.has("io.undertow.Undertow") ? UNDERTOW : OTHER;
    }
}

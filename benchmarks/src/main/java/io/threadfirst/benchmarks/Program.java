package io.threadfirst.benchmarks;

import io.undertow.Version;
import java.io.IOException;
import java.util.List;
import org.eclipse.jetty.util.Jetty;

/** What a contender's JVM runs. Its main class takes the contender's id, and talks as {@link ContenderJvm} says. */
interface Program {
    /** This jar, with the servers that it was built with. */
    Program PROBES = new Program() {
        @Override
        public List<String> arguments(Contender contender) {
            return List.of("-cp", System.getProperty("java.class.path"), ContenderJvm.class.getName());
        }

        @Override
        public String versions() {
            return "Jetty %s, Undertow %s, Netty %s"
                    .formatted(
                            Jetty.VERSION,
                            Version.getVersionString(),
                            io.netty.channel.Channel.class.getPackage().getImplementationVersion());
        }
    };

    /** Returns the class path and the main class, for the {@code java} command. */
    List<String> arguments(Contender contender) throws IOException;

    /** Names the servers on the class path. */
    String versions() throws IOException;
}

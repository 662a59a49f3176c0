package io.threadfirst.netty.internal.pipeline;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Refuses a Netty that is too old for the adapter. One whose version cannot be read, as in some merged jars, passes. */
public final class NettyVersion {
    private static final int LOWEST_PATCH = 110;
    private static final Pattern NUMBERS = Pattern.compile("(\\d{1,6})\\.(\\d{1,6})\\.(\\d{1,6}).*");
    /** A class of each jar, since a build can mix their versions. */
    private static final Map<String, String> JARS = new TreeMap<>(Map.of(
            "netty-transport", "io/netty/channel/Channel.class",
            "netty-codec-http", "io/netty/handler/codec/http/HttpRequest.class",
            "netty-codec-http2", "io/netty/handler/codec/http2/Http2Frame.class"));

    private static final @Nullable String REFUSAL = refusal();

    private NettyVersion() {}

    /** Throws {@link IllegalStateException} if Netty is too old. */
    public static void check() {
        if (REFUSAL != null) {
            throw new IllegalStateException(REFUSAL);
        }
    }

    private static @Nullable String refusal() {
        for (Map.Entry<String, String> jar : JARS.entrySet()) {
            String version = versionOf(jar.getKey(), jar.getValue());
            if (version != null && isTooOld(version)) {
                return "ThreadFirst needs Netty 4.1." + LOWEST_PATCH + " or later, but found " + jar.getKey() + " "
                        + version;
            }
        }
        return null;
    }

    private static boolean isTooOld(String version) {
        Matcher numbers = NUMBERS.matcher(version);
        if (!numbers.matches() || Integer.parseInt(numbers.group(1)) != 4) {
            return false;
        }
        int minor = Integer.parseInt(numbers.group(2));
        return minor == 0 || (minor == 1 && Integer.parseInt(numbers.group(3)) < LOWEST_PATCH);
    }

    /** Not Netty's own {@code Version}, which also reports the copies that other libraries have shaded. */
    private static @Nullable String versionOf(String artifact, String classFile) {
        URL found = NettyVersion.class.getClassLoader().getResource(classFile);
        if (found == null) {
            return null;
        }
        try {
            URLConnection file = URI.create(
                            found.toString().replace(classFile, "META-INF/io.netty.versions.properties"))
                    .toURL()
                    .openConnection();
            file.setUseCaches(false);
            try (InputStream in = file.getInputStream()) {
                Properties versions = new Properties();
                versions.load(in);
                return versions.getProperty(artifact + ".version");
            }
        } catch (IOException | IllegalArgumentException unreadable) {
            return null;
        }
    }
}

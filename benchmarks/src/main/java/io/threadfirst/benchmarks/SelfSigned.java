package io.threadfirst.benchmarks;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A certificate for the loopback address. */
final class SelfSigned {
    private static final String PASSWORD = "for-benchmarks";

    private SelfSigned() {}

    /** On P-256: a round's handshakes get one second, which is tight on newer JDKs' default curve. */
    static SSLContext context() throws Exception {
        Path folder = Files.createTempDirectory("tls");
        Path file = folder.resolve("keys.p12");
        try {
            ProcessBuilder keytool = new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                    "-genkeypair",
                    "-keyalg",
                    "EC",
                    "-groupname",
                    "secp256r1",
                    "-dname",
                    "CN=localhost",
                    "-ext",
                    "san=ip:" + InetAddress.getLoopbackAddress().getHostAddress(),
                    "-keystore",
                    file.toString(),
                    "-storepass",
                    PASSWORD);
            if (keytool.redirectError(ProcessBuilder.Redirect.INHERIT).start().waitFor() != 0) {
                throw new IOException("keytool could not make a certificate");
            }
            KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
            keys.init(KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray()), PASSWORD.toCharArray());
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        } finally {
            Files.deleteIfExists(file);
            Files.delete(folder);
        }
    }
}

package io.threadfirst.kit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A certificate for 127.0.0.1, made on first use, and a context that both presents and trusts it. */
public final class Tls {
    private static final String PASSWORD = "for-tests";
    public static final SSLContext CONTEXT = context();

    private Tls() {}

    private static SSLContext context() {
        try {
            KeyStore store = newKeyStore();
            KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
            keys.init(store, PASSWORD.toCharArray());
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException | InterruptedException e) {
            throw new IllegalStateException("could not make a certificate", e);
        }
    }

    private static KeyStore newKeyStore() throws IOException, GeneralSecurityException, InterruptedException {
        Path folder = Files.createTempDirectory("threadfirst-tls");
        String arguments = "-genkeypair -keyalg EC -validity 2 -dname CN=localhost -ext san=ip:127.0.0.1";
        try {
            JdkTool.run(folder, "keytool", (arguments + " -keystore keys.p12 -storepass " + PASSWORD).split(" "));
            return KeyStore.getInstance(folder.resolve("keys.p12").toFile(), PASSWORD.toCharArray());
        } finally {
            Files.deleteIfExists(folder.resolve("keys.p12"));
            Files.deleteIfExists(folder.resolve(JdkTool.OUTPUT));
            Files.delete(folder);
        }
    }
}

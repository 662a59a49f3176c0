package io.threadfirst.jetty;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JettyVersionTest {
    @ParameterizedTest
    @ValueSource(strings = {"12.0.3", "12.0.8", "12.0.0.beta1", "11.0.24"})
    void anOlderJettyIsRefusedByName(String version) {
        assertThatIllegalStateException()
                .isThrownBy(() -> JettyVersion.check("api", version))
                .withMessage("api: Jetty " + version + " is too old; the lowest supported version is 12.0.9");
    }

    @ParameterizedTest
    @ValueSource(strings = {"12.0.9", "12.0.10", "12.1.0", "13.0.0-SNAPSHOT", "12.0.z-SNAPSHOT", "0.0"})
    void aLaterOrUnreadableVersionIsAccepted(String version) {
        assertThatNoException().isThrownBy(() -> JettyVersion.check("api", version));
    }
}

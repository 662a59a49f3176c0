package io.threadfirst;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShedResponseTest {
    private final ShedResponse defaults = ShedResponse.defaults();

    @Test
    void theDefaultIsAnUncached503WithRetryAfter() {
        assertThat(defaults.status()).isEqualTo(503);
        assertThat(defaults.headers()).containsEntry("Retry-After", "1").containsEntry("Cache-Control", "no-store");
    }

    @Test
    void aChangeMakesACopyThatNoReaderCanAlter() {
        ShedResponse json = defaults.withStatus(429).withBody("application/json", "\"occupé\"");

        assertThat(json.status()).isEqualTo(429);
        assertThat(json.headers()).containsEntry("Content-Type", "application/json");
        assertThat(UTF_8.decode(json.body()).toString()).isEqualTo("\"occupé\"");
        assertThat(json.body().remaining()).isEqualTo(9);
        assertThat(json.body().isReadOnly()).isTrue();
        assertThatThrownBy(() -> json.headers().clear()).isInstanceOf(UnsupportedOperationException.class);
        assertThat(defaults.headers()).containsEntry("Content-Type", "text/plain; charset=utf-8");
    }

    @Test
    void aHeaderIsReplacedWhateverItsCase() {
        assertThat(defaults.withHeader("retry-after", "7").headers())
                .hasSameSizeAs(defaults.headers())
                .containsEntry("Retry-After", "7");
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "1, 1", "1000, 1", "1001, 2"})
    void retryAfterIsRoundedUpToSeconds(long millis, String header) {
        assertThat(defaults.withRetryAfter(Duration.ofMillis(millis)).headers()).containsEntry("Retry-After", header);
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 399, 600})
    void aStatusMustBeAnError(int status) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> defaults.withStatus(status))
                .withMessage("ShedResponse: status (" + status + ") must be from 400 to 599");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a b", "a:", "a\r\nb", "Content-Length", "transfer-encoding"})
    void aHeaderNameCannotBreakTheFraming(String name) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> defaults.withHeader(name, "x"))
                .withMessageStartingWith("ShedResponse: header name (");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a\r\nSet-Cookie: b", "é"})
    void aHeaderValueMustBeOneLineOfAscii(String value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> defaults.withHeader("X-Why", value))
                .withMessageStartingWith("ShedResponse: X-Why (");
    }
}

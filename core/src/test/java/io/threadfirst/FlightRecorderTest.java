package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlightRecorderTest extends PoolTestBase {

    @Test
    void growthSaturationAndSheddingAreRecorded(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("pool.jfr");
        try (var recording = new Recording()) {
            recording.start();
            var pool = pool(builder(0, 2, 1).clock(clock));
            occupy(pool, 1);
            occupy(pool, 1);
            pool.execute(quick());
            pool.admit(quick());
            clock.advanceMillis(5_000);
            recording.dump(file);
        }

        List<RecordedEvent> events = RecordingFile.readAllEvents(file);

        assertThat(values(events, "Growth", "threads")).containsExactlyInAnyOrder(1, 2);
        assertThat(values(events, "Growth", "maxThreads")).containsOnly(2);
        assertThat(values(events, "Saturation", "backlog")).containsExactly(1);
        assertThat(values(events, "Shed", "reason")).containsExactly("QUEUE_FULL");
    }

    private static List<Object> values(List<RecordedEvent> events, String type, String field) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals("io.threadfirst." + type)
                        && event.getString("pool").equals("test"))
                .map(event -> event.<Object>getValue(field))
                .toList();
    }
}

package io.tidemark.updater.input;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.report.Progress;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ValveTest {
    private final Valve valve = new Valve(10);

    @Test
    void closesAtTheLimitAndOpensAsCommittedWorkGetsDone() {
        valve.admit(10);
        assertThat(valve.isOpen()).isFalse();
        valve.checkpoint(1);
        valve.committed(marker(1, 10));
        assertThat(valve.isOpen()).isFalse();
        valve.checkpoint(2);
        valve.committed(marker(2, 9));
        assertThat(valve.isOpen()).isTrue();
    }

    @Test
    void aMarkerOfAnotherRunFreesNothing() {
        valve.admit(10);
        valve.checkpoint(1);
        valve.committed(marker(500, 0));
        assertThat(valve.isOpen()).isFalse();
    }

    private static Progress marker(long checkpoint, long pending) {
        return new Progress(1, "id", checkpoint, Instant.EPOCH, Instant.EPOCH, Instant.EPOCH, pending);
    }
}

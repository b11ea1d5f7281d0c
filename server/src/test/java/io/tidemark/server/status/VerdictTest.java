package io.tidemark.server.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.report.Progress;
import io.tidemark.reconciler.Job;
import io.tidemark.store.sparql.Position;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTest {
    private static final Instant NOW = Instant.parse("2024-04-14T12:00:00Z");

    /** The times are seconds ago. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | 2 | 0 | 9 | 5 | Fresh | Every edit older than 9 s is in the store.
            600 | 601 | 0 | 601 | 5 | Not fresh | The updater last committed 10 min ago: it is down, or its checkpoints fail.
            1 | 600 | 1500 | 600 | 5 | Not fresh | The updater is 10 min behind: it waits for the wiki to serve 1,500 entities.
            1 | 600 | 0 | 600 | 5 | Not fresh | The updater is 10 min behind: it is reading a backlog, or cannot reach the wiki's events.
            1 | 2 | 0 | 900 | 900 | Not fresh | The store main is 15 min behind: its consumer last wrote to it 15 min ago.
            1 | 2 | 0 | 900 | 3 | Not fresh | The store main is 15 min behind: its consumer is working through a backlog. See tidemark backlog inspect.
            """)
    void namesTheOneCause(
            int committed, int complete, int pending, int edited, int written, String headline, String reason) {
        Verdict verdict = Verdict.of(status(committed, complete, pending, edited, written, Map.of()));
        assertThat(verdict).isEqualTo(new Verdict(headline.equals("Fresh"), headline, List.of(reason)));
    }

    @Test
    void repairsAreToldOfAndANewDeploymentIsNotFresh() {
        assertThat(Verdict.of(status(1, 2, 0, 2, 2, Map.of(Job.State.CLAIMED, 2L, Job.State.ABANDONED, 1L)))
                        .toString())
                .contains("Fresh, with repairs open", "until then: 2.", "stay wrong: 1.");
        Status empty = new Status(
                NOW,
                "n",
                "w",
                List.of(),
                List.of(new Status.Store("main", "", null, new TreeMap<>())),
                Map.of(),
                List.of(),
                "");
        assertThat(StatusPage.html(empty))
                .contains("Not fresh", "has not committed anything", "No consumer has written")
                .doesNotContain("NaN");
    }

    private static Status status(
            int committed, int complete, int pending, int edited, int written, Map<Job.State, Long> repairs) {
        Progress marker =
                new Progress(1, "id", 1, NOW.minusSeconds(committed), NOW, NOW.minusSeconds(complete), pending);
        Position position = new Position("t", "id", 1, NOW.minusSeconds(edited), NOW, 0, NOW.minusSeconds(written), 0);
        return new Status(
                NOW,
                "n",
                "w",
                List.of(new Status.Commit(marker, marker.sealed(), Map.of())),
                List.of(new Status.Store("main", "", position, new TreeMap<>())),
                repairs,
                List.of(),
                "");
    }
}

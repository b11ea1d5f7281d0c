package io.tidemark.updater.feed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StreamProgressTest {
    private static final List<String> PARTITIONS = List.of("a-0", "a-1", "b-0");

    /** Events are written, sent in any order of partitions, and probed for, and each answer is taken some time later. */
    @Test
    void noPartitionsTimePassesAnEventThatHasNotBeenRead() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            StreamProgress progress = new StreamProgress();
            List<List<Instant>> logs = List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
            int[] read = new int[logs.size()];
            Deque<Runnable> answers = new ArrayDeque<>();
            Instant now = Instant.EPOCH;
            for (int step = 0; step < 200; step++) {
                now = now.plusSeconds(1);
                int at = random.nextInt(logs.size());
                switch (random.nextInt(6)) {
                    case 0 -> logs.get(at).add(now);
                    case 1 -> probe(progress, logs, now).ifPresent(answers::add);
                    case 2 -> Optional.ofNullable(answers.poll()).ifPresent(Runnable::run);
                    default -> {
                        if (read[at] < logs.get(at).size()) {
                            progress.read(
                                    PARTITIONS.get(at), read[at], logs.get(at).get(read[at]));
                            read[at]++;
                        }
                    }
                }
                for (int each = 0; each < logs.size(); each++) {
                    if (read[each] < logs.get(each).size()) {
                        assertThat(progress.through(PARTITIONS.get(each)))
                                .as("seed %d", seed)
                                .isBefore(logs.get(each).get(read[each]));
                    }
                }
            }
        }
    }

    @Test
    void silenceSpeaksOnlyForTheNewestPartitionAndAProbeForTheOthers() {
        StreamProgress progress = new StreamProgress();
        Instant later = Instant.ofEpochSecond(100);
        List<List<Instant>> logs = List.of(
                List.of(Instant.ofEpochSecond(3)),
                List.of(Instant.ofEpochSecond(2)),
                List.of(Instant.ofEpochSecond(1), Instant.ofEpochSecond(2)));
        for (int connection = 0; connection < 2; connection++) {
            assertThat(progress.through("a-0")).isBefore(later);
            progress.connected();
            IntStream.range(0, logs.size())
                    .forEach(at ->
                            progress.read(PARTITIONS.get(at), 0, logs.get(at).get(0)));
            progress.silentSince(later);
        }
        assertThat(PARTITIONS)
                .filteredOn(partition -> progress.through(partition).equals(later))
                .containsExactly("a-0");

        probe(progress, logs, later).orElseThrow().run();

        assertThat(PARTITIONS)
                .filteredOn(partition -> progress.through(partition).equals(later))
                .containsExactly("a-0", "a-1");
    }

    /** The server answers at once, and the feed takes the answer when this is run. */
    private static Optional<Runnable> probe(StreamProgress progress, List<List<Instant>> logs, Instant now) {
        return progress.probe(now, now).map(probe -> {
            Set<String> atEnd = probe.from().entrySet().stream()
                    .filter(from -> logs.get(PARTITIONS.indexOf(from.getKey())).stream()
                            .allMatch(time -> time.isBefore(from.getValue())))
                    .map(Map.Entry::getKey)
                    .collect(Collectors.toSet());
            StreamMessage answer = new StreamMessage(
                    new byte[0], Optional.empty(), probe.from().keySet(), Map.of(), atEnd);
            return () -> progress.answered(probe, answer);
        });
    }
}

package io.tidemark.store.verify;

import static java.util.Objects.requireNonNull;

import io.tidemark.model.EntityId;
import io.tidemark.store.sparql.Bookkeeping;
import io.tidemark.store.sparql.Position;
import io.tidemark.wiki.WikiClient;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.compare.ComparableUtils;
import org.apache.kafka.common.errors.InterruptException;

/**
 * Differences that have been seen once. Each may be an edit in flight, so it counts only if it is still there once the
 * updater has vouched for the time of that look, or has had its time to.
 */
final class Suspects {
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration BEHIND = Duration.ofMinutes(5);

    private record Suspect(Difference difference, Instant seen) {}

    /** The outcome of second looks. */
    record Verdicts(List<Difference> confirmed, long changing) {}

    private final Inspector inspector;
    private final Bookkeeping books;
    private final Duration patience;
    private final boolean waitsForStore;
    private final Deque<Suspect> waiting = new ArrayDeque<>();

    /** With {@code waitsForStore}, patience does not run out while the store is catching up. */
    Suspects(Inspector inspector, Bookkeeping books, Duration patience, boolean waitsForStore) {
        this.waitsForStore = waitsForStore;
        this.inspector = inspector;
        this.books = books;
        this.patience = patience;
    }

    void add(List<Difference> differences) {
        Instant now = Instant.now();
        differences.forEach(difference -> waiting.add(new Suspect(difference, now)));
    }

    Stream<EntityId> entities() {
        return waiting.stream().map(suspect -> suspect.difference().entity());
    }

    int size() {
        return waiting.size();
    }

    /** Looks again at up to a batch of those whose time has come; with {@code wait}, once the first one's has. */
    Optional<Verdicts> review(boolean wait) {
        List<Suspect> due = new ArrayList<>();
        while (!waiting.isEmpty()) {
            Instant vouched = books.position().map(Position::vouched).orElse(null);
            Instant passed = waitsForStore
                            && vouched != null
                            && vouched.isBefore(Instant.now().minus(BEHIND))
                    ? vouched
                    : ComparableUtils.max(
                            Objects.requireNonNullElse(vouched, Instant.EPOCH),
                            Instant.now().minus(patience));
            waiting.stream()
                    .takeWhile(suspect -> !suspect.seen().isAfter(passed))
                    .limit(WikiClient.BATCH)
                    .forEach(due::add);
            if (!due.isEmpty() || !wait) {
                break;
            }
            pause();
        }
        if (due.isEmpty()) {
            return Optional.empty();
        }
        Map<EntityId, Difference> first = new LinkedHashMap<>();
        due.forEach(suspect -> first.put(suspect.difference().entity(), suspect.difference()));
        List<Difference> again = inspector.compare(inspector.latest(first.keySet()));
        List<Difference> confirmed = again.stream()
                .filter(second -> persists(requireNonNull(first.get(second.entity())), second))
                .toList();
        due.forEach(unused -> waiting.remove());
        return Optional.of(new Verdicts(confirmed, again.size() - (long) confirmed.size()));
    }

    /** An entity that is edited all the time is wrong only if the store has not even reached the earlier revision. */
    private static boolean persists(Difference first, Difference second) {
        boolean unchanged =
                first.wiki() == second.wiki() && (first.store() == second.store() || second.store() <= second.wiki());
        // A file whose statements were rolled back is listed with a revision, and yet has no entity.
        boolean emptied = second.wiki() == 0 && second.store() == first.store();
        return unchanged
                || emptied
                || (first.wiki() > 0 && second.wiki() > first.wiki() && second.store() < first.wiki());
    }

    private static void pause() {
        try {
            Thread.sleep(POLL.toMillis());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }
}

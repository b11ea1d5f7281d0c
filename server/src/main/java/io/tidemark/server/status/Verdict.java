package io.tidemark.server.status;

import io.tidemark.config.Durations;
import io.tidemark.reconciler.Job;
import io.tidemark.store.sparql.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether the copy is fresh, and if not, why. */
record Verdict(boolean fresh, String headline, List<String> reasons) {
    private static final Duration FRESH = Duration.ofMinutes(1);

    static Verdict of(Status status) {
        List<String> faults = new ArrayList<>();
        ofStream(status).ifPresent(faults::add);
        boolean streamIsFresh = faults.isEmpty();
        status.stores()
                .forEach(store -> ofStore(store, status.time(), streamIsFresh).ifPresent(faults::add));

        List<String> reasons = new ArrayList<>(faults);
        Optional<Duration> lag = Stream.concat(
                        status.lag().stream(),
                        status.stores().stream().flatMap(store -> store.lagAt(status.time()).stream()))
                .max(Comparator.naturalOrder());
        if (faults.isEmpty()) {
            reasons.add("Every edit older than " + Durations.brief(lag.orElseThrow()) + " is in "
                    + (status.stores().isEmpty()
                            ? "the stream."
                            : status.stores().size() == 1 ? "the store." : "each store."));
        }
        long abandoned = status.repairs(Job.State.ABANDONED);
        long open =
                status.repairs().values().stream().mapToLong(Long::longValue).sum() - abandoned;
        if (open > 0) {
            reasons.add("Entities that await a repair, and may be wrong or missing until then: %,d.".formatted(open));
        }
        if (abandoned > 0) {
            reasons.add(
                    "Entities that could not be repaired, and stay wrong: %,d. See tidemark repairs list --state abandoned."
                            .formatted(abandoned));
        }
        String headline = !status.trouble().isEmpty()
                ? "Unknown"
                : !faults.isEmpty() ? "Not fresh" : open + abandoned > 0 ? "Fresh, with repairs open" : "Fresh";
        return new Verdict(faults.isEmpty(), headline, reasons);
    }

    private static Optional<String> ofStream(Status status) {
        if (!status.trouble().isEmpty()) {
            return Optional.of(status.trouble());
        }
        Status.Commit last = status.last().orElse(null);
        if (last == null) {
            return Optional.of("The updater has not committed anything yet.");
        }
        Duration silence = Duration.between(last.committed(), status.time());
        if (silence.compareTo(FRESH) > 0) {
            return Optional.of("The updater last committed " + Durations.brief(silence)
                    + " ago: it is down, or its checkpoints fail.");
        }
        if (status.lag().filter(lag -> lag.compareTo(FRESH) <= 0).isPresent()) {
            return Optional.empty();
        }
        return Optional.of("The updater "
                + status.lag()
                        .map(lag -> "is " + Durations.brief(lag) + " behind")
                        .orElse("has yet to catch up")
                + (last.marker().pending() > 0
                        ? ": it waits for the wiki to serve %,d entities."
                                .formatted(last.marker().pending())
                        : ": it is reading a backlog, or cannot reach the wiki's events."));
    }

    private static Optional<String> ofStore(Status.Store store, Instant now, boolean streamIsFresh) {
        Position position = store.position();
        if (!store.trouble().isEmpty()) {
            return Optional.of("The store " + store.name() + " cannot be asked. " + store.trouble());
        }
        if (position == null) {
            return Optional.of("No consumer has written to the store " + store.name() + " yet.");
        }
        if (!streamIsFresh
                || store.lagAt(now).filter(lag -> lag.compareTo(FRESH) <= 0).isPresent()) {
            return Optional.empty();
        }
        Duration silence = Duration.between(position.written(), now);
        return Optional.of("The store " + store.name()
                + store.lagAt(now)
                        .map(lag -> " is " + Durations.brief(lag) + " behind: ")
                        .orElse(" has yet to catch up: ")
                + (silence.compareTo(FRESH) > 0
                        ? "its consumer last wrote to it " + Durations.brief(silence) + " ago."
                        : "its consumer is working through a backlog. See tidemark backlog inspect."));
    }
}

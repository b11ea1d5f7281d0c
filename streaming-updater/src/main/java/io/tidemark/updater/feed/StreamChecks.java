package io.tidemark.updater.feed;

import com.launchdarkly.eventsource.StreamException;
import io.tidemark.config.Settings;
import io.tidemark.model.TidemarkException;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** What is asked of EventStreams before a job starts. */
public final class StreamChecks {
    private StreamChecks() {}

    /** A server that is busy is there, and has been waited for when this returns. */
    static void answers(Settings settings) {
        try (StreamServer server = new StreamServer(settings)) {
            attempt(server, new Pauses(), () -> server.connect(Instant.now(), Map.of(), connection -> true));
        }
    }

    /** A partition that may have lost events since a time: it has lost some, and has none left from before then. */
    public static Optional<String> expiredSince(Settings settings, Instant start) {
        try (StreamServer server = new StreamServer(settings)) {
            Map<String, Long> wanted = starts(server, start);
            Map<String, Long> oldest = wanted.isEmpty() ? Map.of() : starts(server, Instant.EPOCH);
            return wanted.keySet().stream()
                    .filter(partition -> oldest.getOrDefault(partition, 0L) > 0
                            && wanted.getOrDefault(partition, 0L) <= oldest.getOrDefault(partition, 0L))
                    .sorted()
                    .findFirst();
        }
    }

    private static Map<String, Long> starts(StreamServer server, Instant since) {
        Pauses pauses = new Pauses();
        Optional<Map<String, Long>> starts = Optional.empty();
        while (starts.isEmpty()) {
            starts = attempt(
                    server,
                    pauses,
                    () -> server.first(since, Map.of())
                            .map(StreamMessage::starts)
                            .orElse(Map.of()));
        }
        return starts.get();
    }

    private interface Request<T> {
        T send() throws StreamException, InterruptedException;
    }

    /** Nothing, after a pause, if the server is busy. */
    private static <T> Optional<T> attempt(StreamServer server, Pauses pauses, Request<T> request) {
        try {
            try {
                return Optional.of(request.send());
            } catch (StreamException e) {
                if (!server.isBusy(e)) {
                    throw new TidemarkException("Cannot read " + server.describe(e) + ". Check input.stream-url.", e);
                }
                pauses.failed(server.describe(e), server.remainingWait());
                return Optional.empty();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TidemarkException("Stopped while waiting for input.stream-url.", e);
        }
    }
}

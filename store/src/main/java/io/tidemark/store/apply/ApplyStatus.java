package io.tidemark.store.apply;

import java.time.Duration;
import java.time.Instant;

/**
 * Where a consumer stands, and what it has done since it was started.
 *
 * @param mutations mutations applied, or found to be there already
 * @param superseded mutations left out because a later one replaces them
 * @param reports repairs queued and dead letters written
 * @param failures requests that the store did not carry out
 * @param behind offsets between the store's position and the end of the stream
 * @param edited the time in the lag triple
 * @param caughtUp when the stream last ended at an offset that has since been applied
 */
public record ApplyStatus(
        long mutations,
        long superseded,
        long batches,
        long reports,
        long deadLetters,
        long failures,
        long offset,
        long behind,
        Instant edited,
        Instant caughtUp) {
    private static final Duration READY_WITHIN = Duration.ofSeconds(15);

    public boolean isReadyAt(Instant now) {
        return caughtUp.plus(READY_WITHIN).isAfter(now);
    }
}

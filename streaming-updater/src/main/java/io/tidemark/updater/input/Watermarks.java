package io.tidemark.updater.input;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.compare.ComparableUtils;

/**
 * Tells which wiki events are late.
 *
 * <p>A partition vouches for the time of its newest event, or for the last time at which it had been read to its end if
 * that is later. The watermark is the least of these, less the allowed lateness. It never passes the newest event, so it
 * stands still while the wiki is quiet, and it never goes back.
 */
final class Watermarks {
    private final Duration allowedLateness;
    private final Map<String, Instant> newestEvents = new HashMap<>();
    private Map<String, Instant> caughtUp = Map.of();
    private Instant watermark;

    Watermarks(Duration allowedLateness, Instant restored) {
        this.allowedLateness = allowedLateness;
        this.watermark = restored;
    }

    Instant current() {
        return watermark;
    }

    /** Judges an event, and lets it vouch for its time, though not beyond its writing or the present. */
    boolean isLate(String partition, Instant time, Instant written, Instant now) {
        boolean late = time.isBefore(watermark);
        newestEvents.merge(
                partition, ComparableUtils.min(time, ComparableUtils.min(written, now)), ComparableUtils::max);
        advance();
        return late;
    }

    /** Takes the times at which all partitions were last read to their ends. Until this is called, nothing moves. */
    void caughtUp(Map<String, Instant> partitions) {
        caughtUp = partitions;
        advance();
    }

    private void advance() {
        if (caughtUp.isEmpty() || newestEvents.isEmpty()) {
            return;
        }
        Instant vouched = Collections.max(newestEvents.values());
        for (Map.Entry<String, Instant> partition : caughtUp.entrySet()) {
            Instant newest = newestEvents.getOrDefault(partition.getKey(), Instant.EPOCH);
            vouched = ComparableUtils.min(vouched, ComparableUtils.max(newest, partition.getValue()));
        }
        watermark = ComparableUtils.max(watermark, vouched.minus(allowedLateness));
    }
}

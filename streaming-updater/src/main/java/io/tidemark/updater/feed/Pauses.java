package io.tidemark.updater.feed;

import io.tidemark.config.Durations;
import java.time.Duration;
import org.apache.commons.lang3.compare.ComparableUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The growing waits of a feed whose other side fails. */
final class Pauses {
    private static final Logger LOG = LoggerFactory.getLogger(Pauses.class);
    private static final Duration FIRST = Duration.ofMillis(250);
    private static final Duration LONGEST = Duration.ofSeconds(15);

    private Duration next = FIRST;

    void failed(String reason, Duration asked) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Duration wait = ComparableUtils.max(next, asked);
        LOG.warn("Waiting {} for the wiki's events: {}", Durations.brief(wait), reason);
        next = ComparableUtils.min(next.multipliedBy(2), LONGEST);
        Thread.sleep(wait.toMillis());
    }

    void succeeded() {
        next = FIRST;
    }
}

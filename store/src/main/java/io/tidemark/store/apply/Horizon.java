package io.tidemark.store.apply;

import io.tidemark.kafka.LogReader;
import io.tidemark.kafka.ProgressLog;
import io.tidemark.kafka.Records;
import io.tidemark.model.Channel;
import io.tidemark.model.Deployment;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.report.Progress;
import java.time.Duration;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds out whether the consumer has reached the end of the stream, and what the updater vouches for there. */
final class Horizon {
    private static final Logger LOG = LoggerFactory.getLogger(Horizon.class);
    private static final Duration PERIOD = Duration.ofSeconds(1);

    /** At this time the stream ended at this offset, and held every edit made before {@code vouched}. */
    private record Goal(Instant time, long end, Instant vouched) {}

    private final LogReader reader;
    private final Deployment deployment;
    private final ProgressLog progress;
    private Goal goal = new Goal(Instant.EPOCH, 0, Instant.EPOCH);
    private Goal reached = goal;
    private long end;
    private Instant looked = Instant.EPOCH;

    Horizon(LogReader reader, Deployment deployment) {
        this.reader = reader;
        this.deployment = deployment;
        this.progress = new ProgressLog(reader, deployment);
    }

    /** Sets a new goal at the end of the stream. The marker is read first, so that its mutations lie before that end. */
    void look() {
        looked = Instant.now();
        Instant vouched = progress.latestIfAny().map(Progress::completeThrough).orElse(Instant.EPOCH);
        end = reader.end(Records.log(Channel.MUTATION, deployment));
        goal = new Goal(looked, end, vouched);
    }

    /** Notes how far the stream has been read, and now and then looks at its end again. */
    void passed(long offset) {
        if (offset >= goal.end()) {
            reached = goal;
        }
        if (Instant.now().isBefore(looked.plus(PERIOD))) {
            return;
        }
        Goal unmet = isReached() ? null : goal;
        try {
            look();
        } catch (TidemarkException e) {
            LOG.warn("{}", e.getMessage());
        }
        goal = unmet == null ? goal : unmet;
    }

    boolean isReached() {
        return reached.equals(goal);
    }

    /** When the stream last ended at an offset that has since been read. */
    Instant caughtUp() {
        return reached.time();
    }

    /** Every edit before this has been read. */
    Instant vouched() {
        return reached.vouched();
    }

    long end() {
        return end;
    }

    /** For a store that may have gone back. */
    void forget() {
        reached = new Goal(Instant.EPOCH, 0, Instant.EPOCH);
    }
}

package io.tidemark.kafka;

import io.tidemark.model.Channel;
import io.tidemark.model.Deployment;
import io.tidemark.model.report.Progress;
import java.time.Instant;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;

/** Follows one deployment's markers on the progress topic. */
public final class ProgressLog {
    private final LogReader reader;
    private final TopicPartition partition;
    private final LatestRecord<Progress> markers;

    public ProgressLog(LogReader reader, Deployment deployment) {
        this.reader = reader;
        this.partition = Records.log(Channel.PROGRESS, deployment);
        this.markers = new LatestRecord<>(reader, partition, deployment.name(), Progress::read);
    }

    /** The newest committed marker. */
    public Optional<Progress> latest() {
        return markers.get();
    }

    /** The same for a reader that may run before the topic has been created. */
    public Optional<Progress> latestIfAny() {
        return reader.exists(partition.topic()) ? latest() : Optional.empty();
    }

    /** The newest that was written before a time, unless compaction has removed all of those. */
    Optional<Progress> before(Instant time) {
        return time.isAfter(Instant.EPOCH)
                ? markers.before(reader.beginning(partition), reader.offsetAt(partition, time))
                : Optional.empty();
    }

    /** The same, for a caller that asks once. */
    public static Optional<Progress> latestOf(Installation installation) {
        try (LogReader reader = new LogReader(installation.kafka())) {
            return new ProgressLog(reader, installation.deployment()).latestIfAny();
        }
    }
}

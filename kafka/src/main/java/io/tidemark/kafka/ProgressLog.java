package io.tidemark.kafka;

import io.tidemark.model.Channel;
import io.tidemark.model.Deployment;
import io.tidemark.model.report.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Follows one deployment's markers on the progress topic. */
public final class ProgressLog {
    private static final int FIRST_WINDOW = 16;

    private final LogReader reader;
    private final TopicPartition partition;
    private final String key;
    private long readThrough;
    private @Nullable Progress latest;

    public ProgressLog(LogReader reader, Deployment deployment) {
        this.reader = reader;
        this.partition = Records.log(Channel.PROGRESS, deployment);
        this.key = deployment.name();
    }

    /** The newest committed marker. It reads backwards from the end, and nothing that an earlier call has read. */
    public Optional<Progress> latest() {
        long end = reader.end(partition);
        long floor = readThrough > 0 || end == 0 ? readThrough : reader.beginning(partition);
        List<byte[]> found = new ArrayList<>();
        for (long to = end, window = FIRST_WINDOW; to > floor && found.isEmpty(); to -= window, window *= 8) {
            reader.read(partition, Math.max(floor, to - window), to, record -> {
                if (Records.key(record).equals(key) && record.value() != null) {
                    found.add(record.value());
                }
            });
        }
        if (!found.isEmpty()) {
            latest = Progress.read(found.get(found.size() - 1));
        }
        readThrough = end;
        return Optional.ofNullable(latest);
    }

    /** The same for a reader that may run before the topic has been created. */
    public Optional<Progress> latestIfAny() {
        return reader.exists(partition.topic()) ? latest() : Optional.empty();
    }
}

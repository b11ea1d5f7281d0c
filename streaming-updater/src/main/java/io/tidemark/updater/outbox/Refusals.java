package io.tidemark.updater.outbox;

import io.tidemark.model.Json;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.report.Progress;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Why the job will not go on, each with the command that recovers. */
public final class Refusals {
    /** How much input to read again beyond what a marker vouches for, in case Kafka's timestamps run behind. */
    private static final Duration OVERLAP = Duration.ofMinutes(10);

    private Refusals() {}

    public static TidemarkException missingState(Progress kafka) {
        return new StateRefusal(
                "There is no checkpoint to resume from, but this deployment has published up to progress marker "
                        + kafka.number() + " (" + Json.time(kafka.sealed())
                        + "). Point checkpoints.dir at its checkpoints. If they are lost, "
                        + afresh(kafka) + resumingAt(kafka),
                kafka);
    }

    static TidemarkException staleState(long known, Progress kafka) {
        return new StateRefusal(
                "The job's state ends at progress marker " + known + " and does not lead to Kafka's marker "
                        + kafka.number() + " (checkpoint " + kafka.checkpoint()
                        + "), so it is old or another updater has taken over."
                        + " Nothing was published. Resume from the newest checkpoint. If it is lost, " + afresh(kafka)
                        + resumingAt(kafka),
                kafka);
    }

    static TidemarkException lostOutput(long committed, @Nullable Progress kafka) {
        return new StateRefusal(
                "The job has committed progress marker " + committed + ", but Kafka's newest is "
                        + (kafka == null ? "missing" : kafka.number())
                        + ", so Kafka has lost output or is another cluster."
                        + " Check kafka.bootstrap-servers, topics.prefix and name. If they are right, " + afresh(kafka),
                kafka);
    }

    public static TidemarkException expiredOffsets(Map<TopicPartition, Long> offsets, @Nullable Progress kafka) {
        return new StateRefusal(
                "Kafka no longer has the input at " + offsets + ", so events have expired unread."
                        + " Afterwards, find what they changed with 'tidemark verify --repair'. To go on with what is left, "
                        + afresh(kafka) + (kafka == null ? "" : resumingAt(kafka)),
                kafka);
    }

    private static String afresh(@Nullable Progress kafka) {
        return "start without state: tidemark update --set updater.discard-state-at="
                + (kafka == null ? 0 : kafka.number());
    }

    private static String resumingAt(Progress kafka) {
        return kafka.completeThrough().isAfter(Instant.EPOCH)
                ? " --set updater.start="
                        + kafka.completeThrough().minus(OVERLAP).truncatedTo(ChronoUnit.SECONDS)
                : "";
    }
}

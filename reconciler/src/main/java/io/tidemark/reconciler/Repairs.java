package io.tidemark.reconciler;

import io.tidemark.config.Settings;
import io.tidemark.kafka.Kafka;
import io.tidemark.kafka.LogReader;
import io.tidemark.kafka.Sender;
import io.tidemark.kafka.Topics;
import io.tidemark.model.Channel;
import io.tidemark.model.Deployment;
import io.tidemark.model.EntityId;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.errors.InterruptException;

/** The repair queue for people. It needs only Kafka, and fences no reconciler. */
public final class Repairs {
    private static final int SWEEP_LEAD_SECONDS = 100;
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(5);

    private final Settings settings;
    private final Kafka kafka;
    private final Deployment deployment;
    private final AtomicLong requested = new AtomicLong();

    public Repairs(Settings settings) {
        this.settings = settings;
        this.kafka = new Kafka(settings.kafka());
        this.deployment = new Deployment(settings.name(), "", settings.topics().prefix());
        Topics.prepare(settings, List.of(Channel.REPAIR_QUEUE), List.of());
    }

    /** All jobs by entity id, as they will be once a reconciler has carried out the open requests. */
    public List<Job> jobs() {
        RepairQueue queue = new RepairQueue(deployment);
        try (LogReader reader = new LogReader(kafka)) {
            queue.refresh(reader);
        }
        queue.grantRequests(RepairRules.of(settings));
        return queue.jobs().stream().sorted(Comparator.comparing(Job::entity)).toList();
    }

    public void request(Request.Action action, Collection<EntityId> entities) {
        if (entities.isEmpty()) {
            return;
        }
        requested.addAndGet(entities.size());
        QueueFormat format = new QueueFormat(deployment.name());
        Instant now = Instant.now();
        try (Sender sender = new Sender(kafka, deployment)) {
            sender.send(entities.stream()
                    .map(entity -> format.write(new Request(entity, action, now)))
                    .toList());
        }
    }

    /** Keeps a sweep from outrunning the repairs: after every so many requests, it waits until no more than that are left. */
    public void addWhenThereIsRoom(Collection<EntityId> entities) {
        long room = (long) SWEEP_LEAD_SECONDS * settings.repairs().rate();
        if (requested.get() >= room) {
            try {
                while (jobs().stream()
                                .filter(job -> job.state() == Job.State.UNCLAIMED)
                                .count()
                        > room) {
                    Thread.sleep(BETWEEN_LOOKS.toMillis());
                }
            } catch (InterruptedException e) {
                throw new InterruptException(e);
            }
            requested.set(0);
        }
        request(Request.Action.ADD, entities);
    }

    public static Map<Job.State, Long> countByState(Collection<Job> jobs) {
        Map<Job.State, Long> counts = new EnumMap<>(Job.State.class);
        EnumSet.allOf(Job.State.class).forEach(state -> counts.put(state, 0L));
        jobs.forEach(job -> counts.merge(job.state(), 1L, Long::sum));
        return counts;
    }
}

package io.tidemark.reconciler;

import io.tidemark.kafka.LogReader;
import io.tidemark.kafka.Records;
import io.tidemark.model.BadInputException;
import io.tidemark.model.Channel;
import io.tidemark.model.Deployment;
import io.tidemark.model.EntityId;
import io.tidemark.model.Message;
import io.tidemark.model.TidemarkException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The open repairs and the cursor, as read from their compacted topic, with the changes not yet written back. */
final class RepairQueue {
    private final QueueFormat format;
    private final Map<EntityId, Job> jobs = new HashMap<>();
    private final Set<EntityId> changed = new LinkedHashSet<>();
    private Cursor cursor = Cursor.START;
    private boolean cursorChanged;

    private RepairQueue(QueueFormat format) {
        this.format = format;
    }

    static RepairQueue load(LogReader reader, Deployment deployment) {
        RepairQueue queue = new RepairQueue(new QueueFormat(deployment));
        reader.readAll(Records.log(Channel.REPAIR_QUEUE, deployment), record -> {
            try {
                queue.format.subject(Records.key(record)).ifPresent(subject -> queue.replay(subject, record.value()));
            } catch (BadInputException e) {
                throw new TidemarkException(
                        "Cannot read the repair queue at " + Records.position(record) + ": " + e.getMessage()
                                + ". Run the release of Tidemark that wrote it.",
                        e);
            }
        });
        return queue;
    }

    private void replay(String subject, byte @Nullable [] value) {
        if (subject.equals(QueueFormat.CURSOR)) {
            cursor = value == null ? Cursor.START : QueueFormat.readCursor(value);
        } else if (value == null) {
            jobs.remove(EntityId.parse(subject));
        } else {
            jobs.put(EntityId.parse(subject), QueueFormat.readJob(value));
        }
    }

    Optional<Job> job(EntityId entity) {
        return Optional.ofNullable(jobs.get(entity));
    }

    List<Job> jobs() {
        return List.copyOf(jobs.values());
    }

    Map<Job.State, Long> countByState() {
        Map<Job.State, Long> counts = new EnumMap<>(Job.State.class);
        EnumSet.allOf(Job.State.class).forEach(state -> counts.put(state, 0L));
        jobs.values().forEach(job -> counts.merge(job.state(), 1L, Long::sum));
        return counts;
    }

    void put(Job job) {
        if (!job.equals(jobs.put(job.entity(), job))) {
            changed.add(job.entity());
        }
    }

    void close(EntityId entity) {
        jobs.remove(entity);
        changed.add(entity);
    }

    Cursor cursor() {
        return cursor;
    }

    void moveCursor(Cursor next) {
        cursorChanged |= !next.equals(cursor);
        cursor = next;
    }

    /** The records that bring the topic up to date. */
    List<Message> takeChanges() {
        List<Message> messages = new ArrayList<>();
        changed.forEach(
                entity -> messages.add(job(entity).map(format::write).orElseGet(() -> format.tombstone(entity))));
        if (cursorChanged) {
            messages.add(format.write(cursor));
        }
        changed.clear();
        cursorChanged = false;
        return messages;
    }
}

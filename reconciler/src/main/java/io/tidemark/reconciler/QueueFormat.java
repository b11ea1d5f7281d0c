package io.tidemark.reconciler;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidemark.model.BadInputException;
import io.tidemark.model.Channel;
import io.tidemark.model.Deployment;
import io.tidemark.model.EntityId;
import io.tidemark.model.Json;
import io.tidemark.model.Message;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The records of the repair queue's topic, keyed {@code NAME/ENTITY} and {@code NAME/cursor}. */
record QueueFormat(Deployment deployment) {
    static final String CURSOR = "cursor";
    private static final String JOB_SCHEMA = "/tidemark/repair_job/1.0.0";
    private static final String CURSOR_SCHEMA = "/tidemark/repair_cursor/1.0.0";

    /** The entity id or {@link #CURSOR} that a key names, if it is this deployment's. */
    Optional<String> subject(String key) {
        String prefix = key("");
        return key.startsWith(prefix) ? Optional.of(key.substring(prefix.length())) : Optional.empty();
    }

    Message write(Job job) {
        ObjectNode record = Json.object()
                .put("$schema", JOB_SCHEMA)
                .put("item", job.entity().toString())
                .put("state", job.state().name().toLowerCase(Locale.ROOT))
                .put("since", Json.time(job.since()))
                .put("claim", job.claim())
                .put("attempts", job.attempts())
                .put("last_error", job.lastError())
                .put("reports", job.reports().count())
                .put("reason", job.reports().reason())
                .put("oldest_report", Json.time(job.reports().oldest()))
                .put("newest_report", Json.time(job.reports().newest()));
        return Message.of(Channel.REPAIR_QUEUE, key(job.entity().toString()), record);
    }

    Message tombstone(EntityId entity) {
        return new Message(Channel.REPAIR_QUEUE, key(entity.toString()), null, Map.of());
    }

    Message write(Cursor cursor) {
        ObjectNode record =
                Json.object().put("$schema", CURSOR_SCHEMA).put("spent_until", Json.time(cursor.spentUntil()));
        new TreeMap<>(cursor.offsets()).forEach(record.putObject("offsets")::put);
        return Message.of(Channel.REPAIR_QUEUE, key(CURSOR), record);
    }

    static Job readJob(byte[] value) {
        Json record = read(value, JOB_SCHEMA);
        return new Job(
                EntityId.parse(record.text("item")),
                new Job.Reports(
                        record.count("reports"),
                        record.text("reason"),
                        record.instant("oldest_report"),
                        record.instant("newest_report")),
                record.choice(Job.State.class, "state"),
                record.instant("since"),
                record.text("claim"),
                Math.toIntExact(record.count("attempts")),
                record.text("last_error"));
    }

    static Cursor readCursor(byte[] value) {
        Json record = read(value, CURSOR_SCHEMA);
        Map<String, Long> offsets = new HashMap<>();
        record.names("offsets").forEach(partition -> offsets.put(partition, record.count("offsets", partition)));
        return new Cursor(offsets, record.instant("spent_until"));
    }

    private static Json read(byte[] value, String schema) {
        Json record = Json.read(value);
        if (!record.text("$schema").equals(schema)) {
            throw new BadInputException(
                    "its format is " + record.text("$schema") + " and this release reads " + schema);
        }
        return record;
    }

    private String key(String subject) {
        return deployment.name() + "/" + subject;
    }
}

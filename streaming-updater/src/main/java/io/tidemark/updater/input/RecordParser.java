package io.tidemark.updater.input;

import static java.util.Objects.requireNonNull;

import io.tidemark.config.Settings;
import io.tidemark.kafka.Installation;
import io.tidemark.kafka.Records;
import io.tidemark.model.BadInputException;
import io.tidemark.model.Channel;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.event.EventReader;
import io.tidemark.model.event.Reading;
import io.tidemark.model.event.RepairEvent;
import io.tidemark.model.report.SideOutputs;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** Turns a Kafka record into input or a dead letter, or counts it as skipped. */
final class RecordParser {
    private final EventReader events;
    private final SideOutputs sideOutputs;
    private final String repairs;
    private final Counter accepted;
    private final Counter deadLetters;
    private final Map<Reading.Skipped, Counter> skipped = new EnumMap<>(Reading.Skipped.class);

    RecordParser(Installation installation, MetricGroup metrics) {
        Settings settings = installation.settings();
        events = new EventReader(
                installation.site(),
                settings.name(),
                settings.updater().maxEventSize().bytes());
        sideOutputs = new SideOutputs(installation.deployment());
        repairs = installation.deployment().topic(Channel.RECONCILE);
        accepted = metrics.counter("events");
        deadLetters = metrics.counter("deadLetters");
        for (Reading.Skipped reason : Reading.Skipped.values()) {
            skipped.put(
                    reason,
                    metrics.addGroup("reason", reason.name().toLowerCase(Locale.ROOT))
                            .counter("skipped"));
        }
    }

    Optional<Input> parse(ConsumerRecord<byte[], byte[]> record, TopicPartition partition) {
        Reading reading;
        try {
            reading = record.topic().equals(repairs)
                    ? events.readRepair(record.value(), Records.header(record, RepairEvent.AS_OF_HEADER))
                    : events.readPageChange(record.value());
        } catch (BadInputException e) {
            deadLetters.inc();
            return Optional.of(new Input.Refused(sideOutputs.deadLetter(
                    Records.position(record), record.value(), TidemarkException.reason(e), Instant.now())));
        }
        if (reading instanceof Reading.Accepted event) {
            accepted.inc();
            Instant written = record.timestamp() < 0 ? Instant.now() : Instant.ofEpochMilli(record.timestamp());
            return Optional.of(new Input.Taken(event.event(), partition.toString(), written));
        }
        requireNonNull(skipped.get(reading)).inc();
        return Optional.empty();
    }
}

package io.tidemark.store;

import static java.util.Objects.requireNonNull;

import io.tidemark.kafka.Installation;
import io.tidemark.kafka.Records;
import io.tidemark.model.BadInputException;
import io.tidemark.model.Channel;
import io.tidemark.model.EntityId;
import io.tidemark.model.Message;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.event.Origin;
import io.tidemark.model.mutation.Assembler;
import io.tidemark.model.mutation.Chunk;
import io.tidemark.model.report.SideOutputs;
import io.tidemark.rdf.WikiUris;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads the mutation stream in batches that end between mutations. */
final class MutationFeed implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(200);

    /**
     * A stretch of the stream.
     *
     * @param rejections dead letters and reports for what could not be read
     * @param next the offset after it
     */
    record Batch(List<Change> changes, List<Message> rejections, long next) {}

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final TopicPartition partition;
    private final Installation installation;
    private final WikiUris uris;
    private final SideOutputs sideOutputs;
    private final Deque<ConsumerRecord<byte[], byte[]>> unread = new ArrayDeque<>();
    private final List<Message> rejections = new ArrayList<>();
    private Assembler assembler = new Assembler(this::incomplete);
    private long boundary;

    MutationFeed(Installation installation, WikiUris uris) {
        this.installation = installation;
        this.uris = uris;
        this.sideOutputs = new SideOutputs(installation.deployment());
        this.partition = Records.log(Channel.MUTATION, installation.deployment());
        this.consumer = installation.kafka().consumer();
        consumer.assign(List.of(partition));
    }

    void seek(long offset) {
        consumer.seek(partition, offset);
        unread.clear();
        rejections.clear();
        assembler = new Assembler(this::incomplete);
        boundary = offset;
    }

    /** What is there, up to the batch size. It waits a moment if nothing is. */
    Batch next() {
        List<Change> changes = new ArrayList<>();
        long limit = installation.settings().sparql().batchSize().bytes();
        for (long bytes = 0; bytes < limit || (assembler.isMidway() && changes.isEmpty()); ) {
            if (unread.isEmpty()) {
                consumer.poll(bytes == 0 ? POLL : Duration.ZERO).forEach(unread::add);
            }
            ConsumerRecord<byte[], byte[]> record = unread.poll();
            if (record == null) {
                break;
            }
            bytes += Math.max(1, record.serializedValueSize());
            take(record).ifPresent(changes::add);
            if (!assembler.isMidway()) {
                boundary = record.offset() + 1;
            }
        }
        if (unread.isEmpty() && !assembler.isMidway()) {
            boundary = consumer.position(partition);
        }
        Batch batch = new Batch(changes, List.copyOf(rejections), boundary);
        rejections.clear();
        return batch;
    }

    /** Whether all records before this offset have been taken, though the last may have begun a mutation. */
    boolean hasPassed(long offset) {
        return boundary >= offset || (unread.isEmpty() && consumer.position(partition) >= offset);
    }

    private Optional<Change> take(ConsumerRecord<byte[], byte[]> record) {
        Optional<Chunk> chunk = Optional.empty();
        try {
            chunk = Chunk.read(record.value());
            Origin origin = chunk.map(Chunk::origin).orElse(null);
            return chunk.flatMap(assembler::add).map(mutation -> Change.parse(mutation, requireNonNull(origin), uris));
        } catch (BadInputException e) {
            Instant now = Instant.now();
            rejections.add(
                    sideOutputs.deadLetter(Records.position(record), record.value(), TidemarkException.reason(e), now));
            Origin origin = chunk.map(Chunk::origin)
                    .orElseGet(() -> new Origin(
                            "unknown",
                            record.topic(),
                            "unknown",
                            UUID.randomUUID().toString(),
                            now));
            chunk.map(read -> read.share().entity())
                    .or(() -> EntityId.tryParse(Records.key(record)))
                    .ifPresent(entity -> rejections.add(
                            sideOutputs.storeInconsistency(entity, "unreadable_mutation", 0, origin, now)));
            return Optional.empty();
        }
    }

    private void incomplete(List<Chunk> chunks) {
        Chunk first = chunks.get(0);
        rejections.add(sideOutputs.storeInconsistency(
                first.share().entity(), "incomplete_mutation", 0, first.origin(), Instant.now()));
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}

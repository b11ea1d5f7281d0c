package io.tidemark.store;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.tidemark.kafka.Installation;
import io.tidemark.kafka.LogReader;
import io.tidemark.kafka.Records;
import io.tidemark.kafka.Sender;
import io.tidemark.model.Channel;
import io.tidemark.model.Message;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.mutation.Mutation;
import io.tidemark.model.report.SideOutputs;
import io.tidemark.rdf.WikiUris;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies the mutation stream to a store.
 *
 * <p>Invariants: the store's own position decides what is applied next, and is checked before every write; it is
 * written in the same request as the data, last; repairs are queued before the request that passes their cause. So after
 * a crash, a timeout or a rollback of the store, going on from its position is always right.
 */
public final class Applier implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Applier.class);
    private static final Duration IDLE_CHECK = Duration.ofSeconds(5);

    /** What has been applied since the start. */
    public record Summary(long mutations, long requests, long reports, long offset) {}

    private final Installation installation;
    private final WikiUris uris;
    private final SparqlStore store;
    private final TopicPartition stream;
    private final LogReader reader;
    private final MutationFeed feed;
    private final Sender sender;
    private final RetryPolicy<Object> whileTheStoreIsDown;
    private Optional<Position> stored;
    private @Nullable Position position;
    private Instant checked = Instant.now();
    private volatile Summary summary = new Summary(0, 0, 0, 0);

    /** Fails at once if the store or Kafka cannot be reached. Later outages are waited out. */
    public Applier(Installation installation) {
        this.installation = installation;
        uris = new WikiUris(installation.site().conceptUri());
        store = new SparqlStore(installation.settings().sparql());
        stream = Records.log(Channel.MUTATION, installation.deployment());
        stored = Position.read(store);
        store.update("INSERT DATA {}");
        installation.prepareTopics(EnumSet.of(Channel.MUTATION, Channel.INCONSISTENCY, Channel.DEAD_LETTER), List.of());
        reader = new LogReader(installation.kafka());
        feed = new MutationFeed(installation, uris);
        sender = new Sender(installation.kafka(), installation.deployment());
        whileTheStoreIsDown = RetryPolicy.builder()
                .handleIf(failure -> failure instanceof StoreException refusal && refusal.isPassing())
                .withBackoff(Duration.ofMillis(250), Duration.ofSeconds(15))
                .withMaxRetries(-1)
                .onRetryScheduled(retry ->
                        LOG.warn("Waiting for the store: {}", TidemarkException.reason(retry.getLastException())))
                .build();
    }

    /** Applies all that the stream holds now. */
    public void drain() {
        long end = reader.end(stream);
        do {
            step();
        } while (position == null || !feed.hasPassed(end));
    }

    public void runUntil(BooleanSupplier stop) {
        while (!stop.getAsBoolean()) {
            step();
        }
    }

    public Summary summary() {
        return summary;
    }

    private void step() {
        Failsafe.with(whileTheStoreIsDown).run(() -> {
            Position from = position == null ? resume() : position;
            // Until this step has succeeded, nothing is known of where the store stands.
            position = null;
            try {
                position = advance(from);
            } catch (OffsetOutOfRangeException e) {
                LOG.debug("The next step resumes from the store's position, and explains this", e);
            }
        });
    }

    /** Returns the new position, or null if the store is not where it was left. */
    private @Nullable Position advance(Position from) {
        MutationFeed.Batch batch = feed.next();
        boolean idle = batch.next() == from.offset();
        if (!idle || Instant.now().isAfter(checked.plus(IDLE_CHECK))) {
            checked = Instant.now();
            if (!Position.read(store).equals(stored)) {
                LOG.warn("The store's position has changed under this consumer, which goes on from there");
                return null;
            }
        }
        if (idle) {
            sender.send(batch.rejections());
            return from;
        }
        Planner.Result plan = new Planner(store, uris).plan(batch.changes());
        SideOutputs sideOutputs = new SideOutputs(installation.deployment());
        List<Message> reports = new ArrayList<>(batch.rejections());
        plan.doubts()
                .forEach(doubt -> reports.add(sideOutputs.storeInconsistency(
                        doubt.entity(), doubt.problem(), doubt.stored(), doubt.origin(), Instant.now())));
        sender.send(reports);

        Instant edited = batch.changes().stream()
                .map(Change::mutation)
                .filter(mutation -> !mutation.repair())
                .map(Mutation::time)
                .reduce(from.edited(), (one, other) -> one.isAfter(other) ? one : other);
        Position next = new Position(from.topic(), from.topicId(), batch.next(), edited);
        store.update(Stream.concat(plan.operations().stream(), next.operations(uris).stream())
                .collect(Collectors.joining(" ;\n")));
        stored = Optional.of(next);
        summary = new Summary(
                summary.mutations() + batch.changes().size(),
                summary.requests() + 1,
                summary.reports() + reports.size(),
                next.offset());
        return next;
    }

    private Position resume() {
        stored = Position.read(store);
        String topicId = reader.topicId(stream.topic());
        long beginning = reader.beginning(stream);
        Position from =
                stored.orElseGet(() -> new Position(stream.topic(), topicId, firstOffset(beginning), Instant.EPOCH));
        String mend = " Replace the store with a copy of a healthy one. Or, to accept a gap, delete the triples of "
                + Position.SUBJECT + " and set sparql.start.";
        if (!from.topicId().equals(topicId)) {
            throw new TidemarkException("The store's position is in another topic, " + from.topic() + " with the id "
                    + from.topicId() + ", than " + stream.topic() + " with the id " + topicId + "." + mend);
        }
        if (from.offset() < beginning || from.offset() > reader.end(stream)) {
            throw new TidemarkException("The store is at offset " + from.offset() + " of " + stream.topic()
                    + ", which Kafka no longer has." + mend);
        }
        feed.seek(from.offset());
        summary = new Summary(summary.mutations(), summary.requests(), summary.reports(), from.offset());
        return from;
    }

    private long firstOffset(long beginning) {
        Instant start = installation.settings().sparql().start();
        if (start == null && beginning > 0) {
            throw new TidemarkException(
                    "The store has no position, and the first " + beginning + " offsets of " + stream.topic()
                            + " have expired. Load the store, and set sparql.start to a time before its data was taken.");
        }
        return start == null ? beginning : reader.offsetAt(stream, start);
    }

    @Override
    public void close() {
        try (reader;
                feed) {
            sender.close();
        }
    }
}

package io.tidemark.store.apply;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.tidemark.config.Subgraph;
import io.tidemark.kafka.Installation;
import io.tidemark.kafka.LogReader;
import io.tidemark.kafka.Sender;
import io.tidemark.model.Channel;
import io.tidemark.model.Message;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.report.SideOutputs;
import io.tidemark.rdf.Triple;
import io.tidemark.rdf.Vocabulary;
import io.tidemark.rdf.WikiUris;
import io.tidemark.store.sparql.Bookkeeping;
import io.tidemark.store.sparql.Position;
import io.tidemark.store.sparql.SparqlStore;
import io.tidemark.store.sparql.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.compare.ComparableUtils;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies the mutation stream to a store.
 *
 * <p>Invariants: the store's own position decides what is applied next, and is checked before every write; it is
 * written with the data, last; repairs are queued before the update that passes their cause. So after a crash, a timeout
 * or a rollback of the store, going on from its position is always right.
 */
public final class Applier implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Applier.class);
    private static final Duration IDLE_CHECK = Duration.ofSeconds(2);
    private static final Duration LONGEST_SURVEY = Duration.ofMinutes(30);
    /** How often a store that otherwise works must refuse one mutation before it is passed over. */
    private static final int REFUSALS = 3;

    private static final RetryPolicy<Object> WHILE_THE_STORE_IS_DOWN = RetryPolicy.builder()
            .handle(StoreException.class)
            .withDelayFn(attempt -> ComparableUtils.max(
                    ((StoreException) attempt.getLastException()).retryAfter(),
                    Duration.ofMillis(100L << Math.min(attempt.getAttemptCount(), 7))))
            .withMaxRetries(-1)
            .onRetryScheduled(
                    retry -> LOG.warn("Waiting for the store: {}", TidemarkException.reason(retry.getLastException())))
            .build();

    private final Installation installation;
    private final SparqlStore store;
    private final Bookkeeping books;
    private final Planner planner;
    private final LogReader reader;
    private final Prefetcher feed;
    private final Sender sender;
    private final Rejections rejections;
    private final Horizon horizon;
    private final Pace pace;

    /** What the store is believed to hold, and the same in this stream's terms; the latter is null while in doubt. */
    private Optional<Position> stored = Optional.empty();

    private @Nullable Position position;
    private Map<Triple, List<Triple>> unfinished = Map.of();
    private Instant newestEdit = Instant.EPOCH;
    private Instant checked = Instant.EPOCH;
    private long refusedAt = -1;
    private int refusals;
    private long mutations;
    private long superseded;
    private long batches;
    private long reports;
    private long deadLetters;
    private long failures;
    private volatile Instant active = Instant.now();
    private volatile ApplyStatus status = new ApplyStatus(0, 0, 0, 0, 0, 0, 0, 0, Instant.EPOCH, Instant.EPOCH);

    /** Fails at once if the store or Kafka cannot be used. Later outages of the store are waited out. */
    public Applier(Installation installation) {
        this.installation = installation;
        WikiUris uris = new WikiUris(installation.site().conceptUri());
        store = new SparqlStore(installation.settings().sparql());
        books = new Bookkeeping(store, uris);
        Subgraph graph = installation.settings().storeGraph();
        Bookkeeping.checkAccess(store);
        if (books.position().isEmpty()
                && installation.settings().bootstrap().dir() != null
                && !store.has(Vocabulary.VERSION)
                && !store.has(Vocabulary.SUBGRAPH)) {
            throw new TidemarkException(
                    "The store is empty, but this deployment starts from a dump. Load the triples in "
                            + installation.settings().bootstrap().dir() + " into it first.");
        }
        installation.prepareTopics(EnumSet.of(Channel.MUTATION, Channel.INCONSISTENCY, Channel.DEAD_LETTER), List.of());
        planner = new Planner(store, uris, graph.iri() != null);
        reader = new LogReader(installation.kafka());
        feed = new Prefetcher(new MutationFeed(installation, uris));
        sender = new Sender(installation.kafka(), installation.deployment());
        rejections = new Rejections(new SideOutputs(installation.deployment()));
        horizon = new Horizon(reader, installation.deployment());
        pace = new Pace(installation.settings().sparql());
    }

    /** Applies all that the stream holds now. */
    public void drain() {
        Instant start = Instant.now();
        horizon.look();
        runUntil(() -> position != null && !horizon.caughtUp().isBefore(start));
    }

    public void runUntil(BooleanSupplier stop) {
        while (!stop.getAsBoolean()) {
            Failsafe.with(WHILE_THE_STORE_IS_DOWN).run(this::step);
        }
    }

    public ApplyStatus status() {
        return status;
    }

    /** False only if it is stuck. Waiting for a store that is down counts as alive, since a restart would not help. */
    public boolean isAlive() {
        return active.plus(LONGEST_SURVEY)
                .plus(installation.settings().sparql().timeout())
                .isAfter(Instant.now());
    }

    private void step() {
        active = Instant.now();
        try {
            Position from = position == null ? resume() : position;
            // Until this step has succeeded, nothing is known of where the store stands.
            position = null;
            Batch batch = feed.next(pace.limit(store.sparql().limit()));
            superseded += batch.superseded();
            position = isWhereItWasLeft(from, batch) ? apply(from, batch) : null;
        } catch (OffsetOutOfRangeException e) {
            LOG.debug("The next step resumes from the store's position, and explains this", e);
        } catch (StoreException e) {
            failures++;
            throw e;
        } finally {
            publishStatus();
        }
    }

    private Position resume() {
        horizon.forget();
        // An update that timed out may still be running. This one waits behind it, so that what is read next is final.
        books.probe();
        Resumption resumption = Resumption.of(books, reader, installation);
        if (resumption.gap().isPresent()) {
            throw new TidemarkException(
                    resumption.gap().get() + " Replace it with a copy of a healthy store. Or go on with"
                            + " 'tidemark backlog skip --to end', and find what it missed with 'tidemark verify --repair'.");
        }
        if (batches == 1 && stored.isPresent() && resumption.stored().isEmpty()) {
            throw new TidemarkException(
                    "The store does not show what was just written to it. Check that sparql.query-url and sparql.update-url lead to the same data.");
        }
        stored = resumption.stored();
        Position here = resumption.here();
        if (stored.isPresent() && !stored.get().equals(here)) {
            LOG.info(
                    "The store comes from another stream, and resumes at offset {}, of {}",
                    here.offset(),
                    here.edited());
        }
        unfinished = books.notes();
        newestEdit = here.edited();
        feed.seek(here.offset());
        return here;
    }

    private boolean isWhereItWasLeft(Position from, Batch batch) {
        if (batch.next() == from.offset() && Instant.now().isBefore(checked.plus(IDLE_CHECK))) {
            return true;
        }
        checked = Instant.now();
        boolean unmoved = books.position().equals(stored);
        if (!unmoved) {
            LOG.warn("The store's position has changed under this consumer, which goes on from there");
        }
        return unmoved;
    }

    /** Returns the new position, or null to try again with a smaller batch. */
    private @Nullable Position apply(Position from, Batch batch) {
        Instant start = Instant.now();
        Position next;
        try {
            Planner.Result plan = planner.plan(batch.changes(), unfinished);
            next = commit(
                    from,
                    batch,
                    plan.operations(),
                    plan.doubts().stream().map(rejections::doubt).toList());
        } catch (StoreException e) {
            return recover(from, batch, e);
        }
        unfinished = Map.of();
        mutations += batch.changes().size();
        pace.applied(batch, Duration.between(start, Instant.now()));
        return next;
    }

    private @Nullable Position recover(Position from, Batch batch, StoreException failure) {
        if (failure.kind() == StoreException.Kind.UNAVAILABLE || failure.kind() == StoreException.Kind.DENIED) {
            throw failure;
        }
        pace.failed(batch);
        if (failure.kind() != StoreException.Kind.TOO_LARGE) {
            books.probe();
        }
        if (failure.kind() == StoreException.Kind.TOO_LARGE
                || batch.changes().size() > 1
                || !books.position().equals(stored)) {
            failures++;
            return null;
        }
        refusals = refusedAt == from.offset() ? refusals + 1 : 1;
        refusedAt = from.offset();
        if (refusals < REFUSALS || batch.changes().isEmpty()) {
            throw failure;
        }
        Change change = batch.changes().get(0);
        LOG.warn(
                "Passing over the mutation of {} at {}: {}",
                change.mutation().entity(),
                change.source(),
                failure.getMessage());
        return commit(from, batch, List.of(), rejections.refused(change, TidemarkException.reason(failure)));
    }

    private Position commit(Position from, Batch batch, List<String> operations, List<Message> doubts) {
        List<Message> messages =
                Stream.concat(batch.rejections().stream(), doubts.stream()).toList();
        sender.send(messages);
        reports += messages.size();
        deadLetters += messages.stream()
                .filter(message -> message.channel() == Channel.DEAD_LETTER)
                .count();
        horizon.passed(batch.readThrough());

        Instant now = Instant.now();
        batch.changes().stream()
                .map(Change::mutation)
                .filter(mutation -> !mutation.repair()
                        && mutation.time()
                                .isBefore(now.plus(installation.settings().slack())))
                .forEach(mutation -> newestEdit = ComparableUtils.max(newestEdit, mutation.time()));
        Position next = from.movedTo(
                        batch.next(),
                        Math.max(from.owedUntil(), batch.owedUntil()),
                        pace.bytesPerSecond(from.bytesPerSecond()))
                .reaching(newestEdit, horizon.vouched());
        boolean heartbeat = !next.vouched()
                .isBefore(from.vouched().plus(installation.settings().sparql().heartbeat()));
        if (batch.next() == from.offset() && operations.isEmpty() && !heartbeat) {
            return from;
        }
        store.update(Stream.concat(operations.stream(), books.move(stored.orElse(null), next).stream())
                .toList());
        stored = Optional.of(next);
        batches++;
        return next;
    }

    private void publishStatus() {
        long offset = position == null ? status.offset() : position.offset();
        status = new ApplyStatus(
                mutations,
                superseded,
                batches,
                reports,
                deadLetters,
                failures,
                offset,
                Math.max(0, horizon.end() - offset),
                position == null ? status.edited() : position.edited(),
                position == null ? status.caughtUp() : horizon.caughtUp());
    }

    @Override
    public void close() {
        try (reader;
                feed;
                sender) {
            store.close();
        }
    }
}

package io.tidemark.store.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.config.Settings;
import io.tidemark.kafka.Installation;
import io.tidemark.model.EntityId;
import io.tidemark.model.Site;
import io.tidemark.rdf.Vocabulary;
import io.tidemark.rdf.WikiUris;
import io.tidemark.store.sparql.Bookkeeping;
import io.tidemark.store.sparql.SparqlStore;
import io.tidemark.wiki.Listing;
import io.tidemark.wiki.WikiClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** One comparison of a store with the wiki, of some entities or of all. */
public final class Verifier implements AutoCloseable {
    private static final Duration BETWEEN_SAVES = Duration.ofSeconds(5);
    private static final int MAX_SUSPECTS = 100_000;

    /** Hears of the comparison as it goes. */
    public interface Listener {
        /** Called before the progress that passes them is noted, so none is lost if the sweep is killed. */
        void found(List<Difference> differences);

        /** The total is an estimate. */
        default void progressed(long checked, long total) {}

        /** How many entities the store has, before anything is found. Only a sweep or a sample counts them. */
        default void counted(long stored) {}
    }

    /**
     * How to compare.
     *
     * @param content triples too, and not only revisions
     * @param repairs whether the listener queues repairs. Such a sweep never goes on from one that did not
     * @param unattended to wait for a store that is behind, instead of finding all that it lacks
     */
    public record Options(boolean content, boolean repairs, boolean unattended) {
        public static Options once(boolean content) {
            return new Options(content, false, false);
        }
    }

    private final Installation installation;
    private final Options options;
    private final Listener listener;
    private final SparqlStore store;
    private final WikiClient wiki;
    private final WikiUris uris;
    private final Inspector inspector;
    private final Suspects suspects;
    private Tally tally = Tally.NOTHING;
    private long expected;
    private Instant saved = Instant.EPOCH;

    public Verifier(Installation installation, Options options, Listener listener) {
        this.installation = installation;
        this.options = options;
        this.listener = listener;
        Settings settings = installation.settings();
        store = new SparqlStore(settings.sparql());
        wiki = new WikiClient(settings.wiki(), installation.site(), 1);
        uris = new WikiUris(installation.site().conceptUri());
        inspector = new Inspector(wiki, store, installation, options.content());
        suspects = new Suspects(
                inspector, new Bookkeeping(store, uris), settings.verify().patience(), options.unattended());
    }

    public Tally check(Collection<EntityId> entities) {
        expected = entities.size();
        WikiClient.batches(List.copyOf(entities)).forEach(batch -> compare(inspector.latest(batch)));
        review(0, () -> {});
        return tally;
    }

    /** Draws half from the store and half from the wiki, since each has entities that the other lacks. */
    public Tally sample(int size) {
        Set<EntityId> sample = new LinkedHashSet<>();
        for (boolean more = true; more && sample.size() < (size + 1) / 2; ) {
            int wanted = (size + 1) / 2 - sample.size();
            more = sample.addAll(inspector.ask(client -> client.random(wanted)));
        }
        Roaring64NavigableMap stored = storedEntities();
        listener.counted(stored.getLongCardinality());
        sample.forEach(entity -> stored.removeLong(entity.key()));
        while (sample.size() < size && !stored.isEmpty()) {
            long key = stored.select(ThreadLocalRandom.current().nextLong(stored.getLongCardinality()));
            stored.removeLong(key);
            sample.add(EntityId.ofKey(key));
        }
        return check(sample);
    }

    /** Compares everything, going on where an earlier sweep of this store stopped unless told to {@code restart}. */
    public Tally sweep(boolean restart) {
        Path file = stateFile();
        Sweep sweep = (restart ? Optional.<Sweep>empty() : Sweep.load(file)).orElseGet(() -> {
            Roaring64NavigableMap stored = storedEntities();
            return new Sweep(0, "", stored.getLongCardinality(), Tally.NOTHING, stored, new Roaring64NavigableMap());
        });
        tally = sweep.tally();
        expected = sweep.expected();
        listener.counted(expected);
        Roaring64NavigableMap unseen = sweep.unseen();
        WikiClient.batches(LongStream.of(sweep.suspects().toArray())
                        .mapToObj(EntityId::ofKey)
                        .toList())
                .forEach(batch -> suspects.add(inspector.compare(inspector.latest(batch))));

        List<Site.Namespace> namespaces = installation.site().namespaces();
        for (int index = sweep.namespace(); index < namespaces.size(); index++) {
            Site.Namespace namespace = namespaces.get(index);
            for (Optional<String> from = Optional.of(index == sweep.namespace() ? sweep.from() : "");
                    from.isPresent(); ) {
                String title = from.get();
                save(file, index, title, unseen);
                Listing listing = inspector.ask(client ->
                        client.list(namespace, title, options.content() ? WikiClient.BATCH : WikiClient.LONGEST_LIST));
                compare(listing.revisions());
                listing.revisions().keySet().forEach(entity -> unseen.removeLong(entity.key()));
                from = listing.next();
            }
        }
        while (!unseen.isEmpty()) {
            save(file, namespaces.size(), "", unseen);
            List<EntityId> batch = unseen.stream()
                    .limit(WikiClient.BATCH)
                    .mapToObj(EntityId::ofKey)
                    .toList();
            compare(inspector.latest(batch));
            batch.forEach(entity -> unseen.removeLong(entity.key()));
        }
        saved = Instant.EPOCH;
        review(0, () -> save(file, namespaces.size(), "", unseen));
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return tally;
    }

    private void compare(Map<EntityId, Long> onWiki) {
        suspects.add(inspector.compare(onWiki));
        tally = tally.plus(onWiki.size(), 0, List.of());
        listener.progressed(tally.checked(), Math.max(expected, tally.checked()));
        review(MAX_SUSPECTS, () -> {});
    }

    /** Takes the second looks that are due, and waits for more until at most so many suspects are left. */
    private void review(int leave, Runnable between) {
        while (true) {
            between.run();
            Suspects.Verdicts verdicts =
                    suspects.review(suspects.size() > leave).orElse(null);
            if (verdicts == null) {
                return;
            }
            listener.found(verdicts.confirmed());
            tally = tally.plus(0, verdicts.changing(), verdicts.confirmed());
        }
    }

    private Roaring64NavigableMap storedEntities() {
        Roaring64NavigableMap keys = new Roaring64NavigableMap();
        for (String predicate : List.of(Vocabulary.VERSION, Vocabulary.SUBGRAPH)) {
            store.forEach(
                    predicate,
                    triple -> uris.entityOf(triple.subject()).ifPresent(entity -> keys.addLong(entity.key())));
        }
        return keys;
    }

    private void save(Path file, int namespace, String from, Roaring64NavigableMap unseen) {
        // A small sweep's notes cost nothing, and a large one's are megabytes.
        if (unseen.getLongSizeInBytes() < 1 << 16 || Instant.now().isAfter(saved.plus(BETWEEN_SAVES))) {
            Roaring64NavigableMap waiting = new Roaring64NavigableMap();
            suspects.entities().forEach(entity -> waiting.addLong(entity.key()));
            new Sweep(namespace, from, expected, tally, unseen, waiting).save(file);
            saved = Instant.now();
        }
    }

    private Path stateFile() {
        Settings settings = installation.settings();
        String subject = String.join(
                " ",
                settings.wiki().server(),
                settings.sparql().queryEndpoint().toString(),
                String.valueOf(settings.sparql().graph()),
                String.valueOf(options.content()),
                String.valueOf(options.repairs()));
        return settings.verify().stateFolder().resolve("verify-" + UUID.nameUUIDFromBytes(subject.getBytes(UTF_8)));
    }

    @Override
    public void close() {
        try (wiki) {
            store.close();
        }
    }
}

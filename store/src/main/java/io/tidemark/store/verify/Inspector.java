package io.tidemark.store.verify;

import static java.util.Objects.requireNonNull;

import dev.failsafe.RateLimiter;
import io.tidemark.config.Settings;
import io.tidemark.config.Subgraph;
import io.tidemark.kafka.Installation;
import io.tidemark.model.BadInputException;
import io.tidemark.model.EntityId;
import io.tidemark.model.TidemarkException;
import io.tidemark.rdf.Delta;
import io.tidemark.rdf.Munger;
import io.tidemark.rdf.Partition;
import io.tidemark.rdf.Profile;
import io.tidemark.rdf.Revision;
import io.tidemark.rdf.Triple;
import io.tidemark.rdf.WikiUris;
import io.tidemark.store.sparql.EntityReader;
import io.tidemark.store.sparql.SparqlStore;
import io.tidemark.store.sparql.StoredForm;
import io.tidemark.wiki.Lookup;
import io.tidemark.wiki.Page;
import io.tidemark.wiki.Patience;
import io.tidemark.wiki.Redirect;
import io.tidemark.wiki.WikiClient;
import io.tidemark.wiki.WikiException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Compares entities as the wiki and the store have them at this moment, within the rate limit. */
final class Inspector {
    private static final int SHOWN_CHARACTERS = 300;

    private final WikiClient wiki;
    private final Munger munger;
    private final EntityReader store;
    private final RateLimiter<Object> limiter;
    private final Subgraph graph;
    private final Partition partition;
    private final Duration slack;
    private final boolean content;

    Inspector(WikiClient wiki, SparqlStore store, Installation installation, boolean content) {
        Settings settings = installation.settings();
        this.wiki = wiki;
        this.munger = new Munger(new WikiUris(installation.site().conceptUri()), Profile.of(settings));
        this.store = new EntityReader(store, munger.uris());
        this.limiter = RateLimiter.smoothBuilder(settings.verify().rate(), Duration.ofSeconds(1))
                .build();
        this.graph = settings.storeGraph();
        this.partition = new Partition(settings.graphs(), munger.uris());
        this.slack = settings.slack();
        this.content = content;
    }

    <T> T ask(Function<WikiClient, CompletableFuture<T>> request) {
        return Patience.await(() -> {
            limiter.acquirePermit();
            return request.apply(wiki);
        });
    }

    /** The latest revision of each of up to {@link WikiClient#BATCH} entities; 0 for those that are gone. */
    Map<EntityId, Long> latest(Collection<EntityId> entities) {
        Lookup lookup = ask(client -> client.lookUp(entities, slack));
        Map<EntityId, Long> revisions = new LinkedHashMap<>();
        entities.forEach(entity ->
                revisions.put(entity, lookup.page(entity).map(Page::revision).orElse(0L)));
        return revisions;
    }

    List<Difference> compare(Map<EntityId, Long> onWiki) {
        Map<EntityId, Long> versions = store.versions(onWiki.keySet());
        Set<EntityId> stubs = graph.hasEverything() ? Set.of() : store.stubs(onWiki.keySet());
        List<Difference> differences = new ArrayList<>();
        onWiki.forEach((entity, revision) -> {
            long stored = versions.getOrDefault(entity, 0L);
            // A stub has no revision, and only its Turtle tells whether an entity without one belongs here.
            boolean mayBeElsewhere = stored == 0 && revision > 0 && !graph.hasEverything();
            if (!mayBeElsewhere && (stored != revision || (revision == 0 && stubs.contains(entity)))) {
                Difference.Kind kind = revision == 0
                        ? Difference.Kind.DELETED
                        : stored == 0 ? Difference.Kind.MISSING : Difference.Kind.STALE;
                differences.add(new Difference(entity, kind, revision, stored, ""));
            } else if (content || (mayBeElsewhere && !stubs.contains(entity))) {
                compareContent(entity, revision, stored).ifPresent(differences::add);
            }
        });
        return differences;
    }

    private Optional<Difference> compareContent(EntityId entity, long revision, long stored) {
        Set<Triple> wanted;
        try {
            wanted = revision == 0
                    ? Set.of()
                    : partition.share(
                            entity,
                            fetch(entity, revision)
                                    .mungeComplete(munger)
                                    .graph()
                                    .triples(),
                            graph);
        } catch (BadInputException e) {
            return Optional.of(
                    new Difference(entity, Difference.Kind.UNCHECKED, revision, stored, TidemarkException.reason(e)));
        }
        if (stored == 0 && EntityReader.version(wanted, munger.uris().entity(entity)) > 0) {
            return Optional.of(new Difference(entity, Difference.Kind.MISSING, revision, 0, ""));
        }
        Delta delta = StoredForm.compare(
                requireNonNull(store.read(Map.of(entity, wanted)).get(entity)), wanted);
        if (delta.isEmpty()) {
            return Optional.empty();
        }
        String example = (delta.added().isEmpty() ? delta.removed() : delta.added())
                .iterator()
                .next()
                .line()
                .strip();
        String detail = "%d triples missing and %d surplus, such as %s"
                .formatted(
                        delta.added().size(),
                        delta.removed().size(),
                        example.substring(0, Math.min(example.length(), SHOWN_CHARACTERS)));
        return Optional.of(new Difference(entity, Difference.Kind.CONTENT, revision, stored, detail));
    }

    private Revision fetch(EntityId entity, long revision) {
        return new Revision(
                entity,
                revision,
                turtle(entity, revision),
                wiki.turtleUrl(entity, revision).toString());
    }

    private byte[] turtle(EntityId entity, long revision) {
        try {
            return ask(client -> client.turtle(entity, revision));
        } catch (WikiException e) {
            // If the API answers, the fault is this entity's.
            return ask(client -> client.redirect(entity, revision))
                    .map(Redirect::document)
                    .orElseThrow(() -> new BadInputException(TidemarkException.reason(e), e));
        }
    }
}

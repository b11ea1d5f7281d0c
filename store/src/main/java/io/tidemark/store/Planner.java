package io.tidemark.store;

import static java.util.Objects.requireNonNull;

import io.tidemark.model.EntityId;
import io.tidemark.model.event.Origin;
import io.tidemark.model.mutation.Operation;
import io.tidemark.rdf.Triple;
import io.tidemark.rdf.Vocabulary;
import io.tidemark.rdf.WikiUris;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Works out, from what a store has, what a batch must write to it and which entities need a repair. */
final class Planner {
    /**
     * An entity that the stream alone cannot make right.
     *
     * @param stored its revision in the store, if known; else 0
     */
    record Doubt(EntityId entity, String problem, long stored, Origin origin) {}

    /** The operations of one update request, and the repairs to queue before it is sent. */
    record Result(List<String> operations, List<Doubt> doubts) {}

    private final SparqlStore store;
    private final WikiUris uris;

    Planner(SparqlStore store, WikiUris uris) {
        this.store = store;
        this.uris = uris;
    }

    Result plan(List<Change> changes) {
        Map<EntityId, Doubt> doubts = new LinkedHashMap<>();
        Collection<Fold> folds = fold(changes, doubts);

        Map<EntityId, Set<String>> toRead = new HashMap<>();
        folds.stream()
                .filter(Fold::replacesStored)
                .forEach(fold -> toRead.put(fold.entity(), subjectsToCompare(fold.gained())));
        Map<EntityId, Set<Triple>> stored = new EntityReader(store, uris).read(toRead);
        Plan plan = new Plan(uris);
        for (Fold fold : folds) {
            if (fold.replacesStored()) {
                plan.replace(requireNonNull(stored.get(fold.entity())), fold.gained());
            } else {
                plan.patch(fold.lost(), fold.gained());
            }
        }

        // A sitelink that another entity holds too stays, but may keep badges of the one that gives it up.
        for (Triple about : store.withSubjects(plan.sitelinksGivenUp(), Vocabulary.ABOUT)) {
            if (!plan.removes(about)) {
                Origin origin = changes.get(changes.size() - 1).origin();
                uris.entityOf(about.object())
                        .ifPresent(other -> doubts.putIfAbsent(other, new Doubt(other, "sitelink_moved", 0, origin)));
            }
        }
        return new Result(plan.operations(), List.copyOf(doubts.values()));
    }

    private Collection<Fold> fold(List<Change> changes, Map<EntityId, Doubt> doubts) {
        Set<String> entities = changes.stream()
                .map(change -> uris.entity(change.mutation().entity()))
                .collect(Collectors.toSet());
        Map<String, List<Triple>> versions = store.withSubjects(entities, Vocabulary.VERSION).stream()
                .collect(Collectors.groupingBy(Triple::subject));
        Map<EntityId, Fold> folds = new LinkedHashMap<>();
        for (Change change : changes) {
            EntityId entity = change.mutation().entity();
            String self = uris.entity(entity);
            Fold fold = folds.computeIfAbsent(
                    entity, unused -> new Fold(entity, Change.version(versions.getOrDefault(self, List.of()), self)));
            if (!fold.add(change)) {
                doubts.put(
                        entity, new Doubt(entity, "diff_on_wrong_base", Math.max(0, fold.version()), change.origin()));
            } else if (change.mutation().operation() != Operation.DIFF) {
                doubts.remove(entity);
            }
        }
        return folds.values();
    }

    /** A sitelink is compared only if the entity holds it already. Else its holder may be about to remove it. */
    private static Set<String> subjectsToCompare(Set<Triple> wanted) {
        Set<String> subjects = wanted.stream().map(Triple::subject).collect(Collectors.toCollection(HashSet::new));
        wanted.stream()
                .filter(triple -> triple.predicate().equals(Vocabulary.ABOUT))
                .forEach(triple -> subjects.remove(triple.subject()));
        return subjects;
    }
}

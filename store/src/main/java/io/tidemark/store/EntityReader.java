package io.tidemark.store;

import static java.util.Objects.requireNonNull;

import io.tidemark.model.EntityId;
import io.tidemark.rdf.Terms;
import io.tidemark.rdf.Triple;
import io.tidemark.rdf.Vocabulary;
import io.tidemark.rdf.WikiUris;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads entities back from a store by following their links, one round of plain queries per level for all of them. */
final class EntityReader {
    private static final Pattern CLAIM = Pattern.compile(".*/prop/P\\d+>");

    private final SparqlStore store;
    private final WikiUris uris;

    EntityReader(SparqlStore store, WikiUris uris) {
        this.store = store;
        this.uris = uris;
    }

    /**
     * What the store has of each entity, shared nodes included.
     *
     * @param entities for each, further subjects to read even if the store does not link to them
     */
    Map<EntityId, Set<Triple>> read(Map<EntityId, Set<String>> entities) {
        Map<String, Set<String>> roots = new HashMap<>();
        entities.forEach((entity, subjects) -> {
            String self = uris.entity(entity);
            roots.put(
                    self,
                    Stream.concat(Stream.of(self), subjects.stream()).collect(Collectors.toCollection(HashSet::new)));
        });
        for (Triple sitelink : store.withObjects(Vocabulary.ABOUT, roots.keySet())) {
            if (!sitelink.hasBlankNode()) {
                requireNonNull(roots.get(sitelink.object())).add(sitelink.subject());
            }
        }
        Map<String, List<Triple>> bySubject =
                fetch(roots.values().stream().flatMap(Set::stream).collect(Collectors.toSet()));
        Map<EntityId, Set<Triple>> stored = new HashMap<>();
        for (EntityId entity : entities.keySet()) {
            String self = uris.entity(entity);
            stored.put(entity, collect(self, requireNonNull(roots.get(self)), bySubject));
        }
        return stored;
    }

    private Map<String, List<Triple>> fetch(Set<String> roots) {
        Map<String, List<Triple>> bySubject = new HashMap<>();
        Set<String> asked = new HashSet<>(roots);
        for (Set<String> level = roots; !level.isEmpty(); ) {
            Set<String> next = new HashSet<>();
            for (Triple triple : store.describe(level)) {
                if (!triple.hasBlankNode()) {
                    bySubject
                            .computeIfAbsent(triple.subject(), unused -> new ArrayList<>())
                            .add(triple);
                    if (leadsToPart(triple) && asked.add(triple.object())) {
                        next.add(triple.object());
                    }
                }
            }
            level = next;
        }
        return bySubject;
    }

    private Set<Triple> collect(String self, Set<String> roots, Map<String, List<Triple>> bySubject) {
        Set<Triple> triples = new LinkedHashSet<>();
        Set<String> seen = new HashSet<>(roots);
        Deque<String> subjects = new ArrayDeque<>(roots);
        while (!subjects.isEmpty()) {
            for (Triple triple : bySubject.getOrDefault(subjects.pop(), List.of())) {
                // A sitelink that is changing hands is about another entity too.
                if (!triple.predicate().equals(Vocabulary.ABOUT)
                        || triple.object().equals(self)) {
                    triples.add(triple);
                }
                if (leadsToPart(triple) && seen.add(triple.object())) {
                    subjects.push(triple.object());
                }
            }
        }
        return triples;
    }

    /** The predicate decides, since a statement's value can be any IRI, another entity's statement included. */
    private boolean leadsToPart(Triple triple) {
        String object = triple.object();
        String predicate = triple.predicate();
        if (!Terms.isIri(object)) {
            return false;
        }
        return switch (predicate) {
            case Vocabulary.FORM, Vocabulary.SENSE, Vocabulary.IS_PART_OF, Vocabulary.COMPLEMENT_OF -> true;
            default ->
                uris.isValueOrReference(object)
                        || (uris.isStatement(object) && CLAIM.matcher(predicate).matches())
                        || (uris.isPredicate(object) && predicate.startsWith(Vocabulary.WIKIBASE));
        };
    }
}

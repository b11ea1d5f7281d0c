package io.tidemark.rdf;

import io.tidemark.model.mutation.Part;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Sorts triples into the parts of a mutation, one line of N-Triples each. */
public final class MutationParts {
    private MutationParts() {}

    public static Map<Part, List<String>> ofDiff(Delta delta, WikiUris uris) {
        Map<Part, List<String>> parts = new EnumMap<>(Part.class);
        sort(delta.added(), uris, Part.ADDED, Part.LINKED, parts);
        sort(delta.removed(), uris, Part.DELETED, Part.UNLINKED, parts);
        return parts;
    }

    public static Map<Part, List<String>> ofImport(EntityGraph graph, WikiUris uris) {
        return ofDiff(new Delta(Set.of(), graph.triples()), uris);
    }

    /** A reconcile has every triple as added data, so that it can restore a shared node too. */
    public static Map<Part, List<String>> ofReconcile(EntityGraph graph) {
        return Map.of(Part.ADDED, graph.triples().stream().map(Triple::line).toList());
    }

    private static void sort(Set<Triple> triples, WikiUris uris, Part own, Part shared, Map<Part, List<String>> parts) {
        // A sitelink that comes or goes as a whole may be changing hands, so only its schema:about is the entity's own.
        Set<String> wholeSitelinks = new HashSet<>();
        for (Triple triple : triples) {
            if (triple.predicate().equals(Vocabulary.ABOUT)) {
                wholeSitelinks.add(triple.subject());
            }
        }
        for (Triple triple : triples) {
            boolean isShared = uris.isShared(triple)
                    || (wholeSitelinks.contains(triple.subject())
                            && !triple.predicate().equals(Vocabulary.ABOUT));
            parts.computeIfAbsent(isShared ? shared : own, unused -> new ArrayList<>())
                    .add(triple.line());
        }
    }
}

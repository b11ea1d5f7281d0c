package io.tidemark.store;

import io.tidemark.rdf.Delta;
import io.tidemark.rdf.Triple;
import io.tidemark.rdf.Vocabulary;
import io.tidemark.rdf.WikiUris;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * One update request for a batch.
 *
 * <p>Its order carries the rules. Removals come first, then sitelinks that nobody holds any more, so that one which
 * changes hands within the batch is written afresh. Then come insertions, and only then shared nodes that have lost their
 * last referrer. Versions come last, so that a request which a store applies in part does not pass as applied.
 */
final class Plan {
    /** Real chains are reference, value, normalized value. */
    private static final int LONGEST_CHAIN = 8;

    private final WikiUris uris;
    private final Set<Triple> removals = new LinkedHashSet<>();
    private final Set<Triple> insertions = new LinkedHashSet<>();
    private final Set<String> sitelinks = new LinkedHashSet<>();
    private final Set<String> sites = new LinkedHashSet<>();
    /** Values and references that an entity has let go of, each with those that it refers to. */
    private final Map<String, Set<String>> released = new LinkedHashMap<>();

    Plan(WikiUris uris) {
        this.uris = uris;
    }

    /** Adds the result of diffs. */
    void patch(Set<Triple> lost, Set<Triple> gained) {
        Set<String> rewritten = terms(gained, Triple::subject);
        Set<String> unlinked = terms(lost, Triple::object);
        add(lost, gained, node -> rewritten.contains(node) || !unlinked.contains(node));
    }

    /** Adds what turns an entity's stored triples into the wanted ones. */
    void replace(Set<Triple> stored, Set<Triple> wanted) {
        Delta delta = Delta.between(stored, wanted);
        add(delta.removed(), delta.added(), terms(wanted, Triple::subject)::contains);
    }

    /** A shared node that the entity still uses loses triples only when its content has changed on the wiki. */
    private void add(Set<Triple> lost, Set<Triple> gained, Predicate<String> stillUsed) {
        Set<String> givenUp = new HashSet<>();
        lost.stream()
                .filter(triple -> triple.predicate().equals(Vocabulary.ABOUT))
                .forEach(triple -> givenUp.add(triple.subject()));
        sitelinks.addAll(givenUp);
        for (Triple triple : lost) {
            String subject = triple.subject();
            if (uris.isShared(triple)) {
                release(triple);
                if (stillUsed.test(subject)) {
                    removals.add(triple);
                }
            } else if (!givenUp.contains(subject) || triple.predicate().equals(Vocabulary.ABOUT)) {
                removals.add(triple);
            }
        }
        insertions.addAll(gained);
    }

    private void release(Triple shared) {
        if (shared.predicate().equals(Vocabulary.WIKI_GROUP)) {
            sites.add(shared.subject());
            return;
        }
        Set<String> parts = released.computeIfAbsent(shared.subject(), unused -> new HashSet<>());
        if (uris.isValueOrReference(shared.object()) && !shared.object().equals(shared.subject())) {
            parts.add(shared.object());
        }
    }

    /** The sitelinks that some entity gives up. */
    Set<String> sitelinksGivenUp() {
        return sitelinks;
    }

    boolean removes(Triple triple) {
        return removals.contains(triple);
    }

    List<String> operations() {
        Predicate<Triple> isVersion = triple -> triple.predicate().equals(Vocabulary.VERSION);
        List<String> operations = new ArrayList<>();
        data("DELETE", removals, isVersion.negate(), operations);
        sweep(sitelinks, "?p", "?node " + Vocabulary.ABOUT + " ?entity", operations);
        data("INSERT", insertions, isVersion.negate(), operations);
        sweep(sites, Vocabulary.WIKI_GROUP, "?page " + Vocabulary.IS_PART_OF + " ?node", operations);
        Set<String> nodes = released.keySet();
        for (int depth = 0; depth < LONGEST_CHAIN && !nodes.isEmpty(); depth++) {
            // A normalized value refers to itself.
            sweep(nodes, "?p", "?referrer ?link ?node FILTER(!sameTerm(?referrer, ?node))", operations);
            nodes = nodes.stream()
                    .flatMap(node -> released.getOrDefault(node, Set.of()).stream())
                    .collect(Collectors.toSet());
        }
        data("DELETE", removals, isVersion, operations);
        data("INSERT", insertions, isVersion, operations);
        return operations;
    }

    private static void data(String verb, Set<Triple> triples, Predicate<Triple> which, List<String> operations) {
        List<Triple> chosen = triples.stream().filter(which).toList();
        if (!chosen.isEmpty()) {
            operations.add(verb + " DATA " + Sparql.block(chosen));
        }
    }

    private static void sweep(Set<String> nodes, String predicate, String use, List<String> operations) {
        if (!nodes.isEmpty()) {
            String content = "?node " + predicate + " ?o";
            operations.add("DELETE { " + content + " } WHERE { " + Sparql.values("?node", nodes) + " " + content
                    + " FILTER NOT EXISTS { " + use + " } }");
        }
    }

    private static Set<String> terms(Set<Triple> triples, Function<Triple, String> term) {
        return triples.stream().map(term).collect(Collectors.toSet());
    }
}

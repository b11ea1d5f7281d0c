package io.tidemark.store;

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
    /** Values and references that an entity has let go of, each with what it had of them. */
    private final Map<String, Set<Triple>> released = new LinkedHashMap<>();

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
        Set<Triple> lost = new LinkedHashSet<>();
        Set<Triple> gained = new LinkedHashSet<>(wanted);
        for (Triple triple : stored) {
            if (Decimals.isAmbiguous(triple) || !wanted.contains(triple)) {
                Decimals.spellings(triple).forEach(lost::add);
            } else {
                gained.remove(triple);
            }
        }
        add(lost, gained, terms(wanted, Triple::subject)::contains);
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
        } else {
            released.computeIfAbsent(shared.subject(), unused -> new LinkedHashSet<>())
                    .add(shared);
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
        sweepValuesAndReferences(operations);
        data("DELETE", removals, isVersion, operations);
        data("INSERT", insertions, isVersion, operations);
        return operations;
    }

    /** Each pass frees the nodes that only the last one's referred to. */
    private void sweepValuesAndReferences(List<String> operations) {
        // A normalized value refers to itself.
        String use = "?referrer ?link ?node FILTER(!sameTerm(?referrer, ?node))";
        Set<String> nodes = released.keySet();
        for (int depth = 0; depth < LONGEST_CHAIN && !nodes.isEmpty(); depth++) {
            List<Triple> known = nodes.stream()
                    .flatMap(node -> released.getOrDefault(node, Set.of()).stream())
                    .toList();
            sweep(nodes, "?p", use, operations);
            List<Triple> decimals = known.stream().filter(Decimals::isDecimal).toList();
            if (!decimals.isEmpty()) {
                operations.add(deleteUnless(use, "?p", Sparql.rows("?node ?p ?o", decimals)));
            }
            nodes = known.stream()
                    .filter(triple -> uris.isValueOrReference(triple.object())
                            && !triple.object().equals(triple.subject()))
                    .map(Triple::object)
                    .collect(Collectors.toSet());
        }
    }

    private static void data(String verb, Set<Triple> triples, Predicate<Triple> which, List<String> operations) {
        List<Triple> chosen = triples.stream().filter(which).toList();
        if (!chosen.isEmpty()) {
            operations.add(verb + " DATA " + Sparql.block(chosen));
        }
    }

    private static void sweep(Set<String> nodes, String predicate, String use, List<String> operations) {
        if (!nodes.isEmpty()) {
            operations.add(deleteUnless(use, predicate, Sparql.values("?node", nodes) + " ?node " + predicate + " ?o"));
        }
    }

    private static String deleteUnless(String use, String predicate, String candidates) {
        return "DELETE { ?node " + predicate + " ?o } WHERE { " + candidates + " FILTER NOT EXISTS { " + use + " } }";
    }

    private static Set<String> terms(Set<Triple> triples, Function<Triple, String> term) {
        return triples.stream().map(term).collect(Collectors.toSet());
    }
}

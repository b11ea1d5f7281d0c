package io.tidemark.store.apply;

import io.tidemark.rdf.Triple;
import io.tidemark.rdf.Vocabulary;
import io.tidemark.store.sparql.Decimals;
import io.tidemark.store.sparql.Sparql;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Keeps {@code +1.5} when {@code +1.50} is removed beside it. A store that keeps decimals by value has one triple for
 * both, so it is put back if a statement or a value node still has that amount.
 */
final class Twins {
    private static final Pattern MANY_VALUED = Pattern.compile("(.*/prop/)(direct|qualifier)/(P\\d+>)");
    private static final String VARIABLES = "?s ?p ?via ?amount ?gone";

    private final Set<String> direct = new LinkedHashSet<>();
    private final Set<String> qualifiers = new LinkedHashSet<>();

    void removed(Triple triple) {
        if (!Decimals.isDecimal(triple)) {
            return;
        }
        Matcher predicate = MANY_VALUED.matcher(triple.predicate());
        if (!predicate.matches()) {
            return;
        }
        if (predicate.group(2).equals("direct")) {
            direct.add(Sparql.row(
                    triple.subject(),
                    triple.predicate(),
                    predicate.replaceFirst("$1$3"),
                    predicate.replaceFirst("$1statement/$3"),
                    triple.object()));
        } else {
            qualifiers.add(Sparql.row(
                    triple.subject(),
                    triple.predicate(),
                    predicate.replaceFirst("$1qualifier/value/$3"),
                    Vocabulary.WIKIBASE + "quantityAmount>",
                    triple.object()));
        }
    }

    List<String> restore(Sparql sparql) {
        String source = "?s ?via ?node . ?node ?amount ?kept";
        String missing =
                " FILTER(?kept = ?gone) FILTER NOT EXISTS { " + sparql.in("?s ?p ?there") + " FILTER(?there = ?kept) }";
        String best = source + " . ?node a " + Vocabulary.BEST_RANK;
        List<String> operations =
                new ArrayList<>(sparql.modify("INSERT", "?s ?p ?kept", VARIABLES, direct, sparql.in(best) + missing));
        operations.addAll(sparql.modify("INSERT", "?s ?p ?kept", VARIABLES, qualifiers, sparql.in(source) + missing));
        return operations;
    }
}

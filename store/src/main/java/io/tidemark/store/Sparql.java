package io.tidemark.store;

import io.tidemark.rdf.Terms;
import io.tidemark.rdf.Triple;
import java.util.Collection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes terms into SPARQL so that they stay terms, whatever they hold. */
final class Sparql {
    private static final Pattern IRI_ESCAPE = Pattern.compile("\\\\u00(\\p{XDigit}{2})");
    private static final Pattern BACKSLASH_BEFORE_U = Pattern.compile("\\\\\\\\([uU])");

    private Sparql() {}

    /**
     * SPARQL expands codepoint escapes before it parses, in some stores even after an escaped backslash. So such a
     * {@code u} is itself escaped, and what no IRI may hold is percent-encoded.
     */
    static String term(String term) {
        if (term.indexOf('\\') < 0) {
            return term;
        }
        int iri = Terms.isIri(term) ? 0 : term.lastIndexOf('"') + 1;
        String text = BACKSLASH_BEFORE_U
                .matcher(term.substring(0, iri))
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\\\" + "\\u%04X".formatted((int) found.group(1).charAt(0))));
        return text + IRI_ESCAPE.matcher(term.substring(iri)).replaceAll("%$1");
    }

    static String values(String variable, Collection<String> terms) {
        return terms.stream().map(Sparql::term).collect(Collectors.joining(" ", "VALUES " + variable + " { ", " }"));
    }

    static String rows(String variables, Collection<Triple> triples) {
        return triples.stream()
                .map(Sparql::triple)
                .collect(Collectors.joining(") (", "VALUES (" + variables + ") { (", ") }"));
    }

    static String block(Collection<Triple> triples) {
        return triples.stream().map(Sparql::triple).collect(Collectors.joining(" .\n", "{\n", " .\n}"));
    }

    private static String triple(Triple triple) {
        return term(triple.subject()) + ' ' + term(triple.predicate()) + ' ' + term(triple.object());
    }
}

package io.tidemark.store;

import io.tidemark.rdf.Delta;
import io.tidemark.rdf.Terms;
import io.tidemark.rdf.Triple;
import java.math.BigDecimal;
import java.util.Collection;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.jena.irix.IRIException;
import org.apache.jena.irix.IRIx;

/**
 * Compares triples up to what stores do to them: some keep numbers by value, and some remove dot segments from IRIs.
 * Language tags are lower case in every {@link Triple} already.
 */
public final class StoredForm {
    private static final Pattern NUMBER = Pattern.compile(
            "\"([+-]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d{1,3})?)\"(\\^\\^<http://www.w3.org/2001/XMLSchema#(integer|decimal|double)>)");

    private StoredForm() {}

    /** What the first lacks of the second ({@code added}), and what it has beyond it ({@code removed}). */
    public static Delta compare(Collection<Triple> stored, Collection<Triple> wanted) {
        return Delta.between(normalized(stored), normalized(wanted));
    }

    private static Set<Triple> normalized(Collection<Triple> triples) {
        return triples.stream()
                .map(triple -> new Triple(term(triple.subject()), triple.predicate(), term(triple.object())))
                .collect(Collectors.toSet());
    }

    private static String term(String term) {
        if (Terms.isIri(term)) {
            return withoutDotSegments(Sparql.term(term));
        }
        Matcher number = NUMBER.matcher(term);
        if (!number.matches()) {
            return term;
        }
        String value = number.group(3).equals("double")
                ? Double.valueOf(number.group(1)).toString()
                : new BigDecimal(number.group(1)).stripTrailingZeros().toPlainString();
        return '"' + value + '"' + number.group(2);
    }

    private static String withoutDotSegments(String term) {
        if (!term.contains("/.")) {
            return term;
        }
        try {
            IRIx iri = IRIx.create(term.substring(1, term.length() - 1));
            return Terms.iri(iri.resolve(iri).str());
        } catch (IRIException e) {
            // A store cannot resolve it either.
            return term;
        }
    }
}

package io.tidemark.store.sparql;

import io.tidemark.model.Json;
import io.tidemark.rdf.Terms;
import io.tidemark.rdf.Triple;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** All that Tidemark keeps in a store about that store, as of one query. */
public record StoreState(List<Triple> triples) {
    public static StoreState read(SparqlStore store) {
        return new StoreState(store.describe(List.of(Bookkeeping.SUBJECT)));
    }

    /** See {@link StoreNotes#sweepOwed}. */
    public Optional<Instant> sweepOwed() {
        return time(StoreNotes.SWEEP_OWED).filter(owed -> !isSweptSince(owed));
    }

    public boolean isSweptSince(Instant time) {
        return time(StoreNotes.SWEPT).filter(begun -> !begun.isBefore(time)).isPresent();
    }

    public Optional<String> drift() {
        return literals(StoreNotes.DRIFT).map(literal -> Terms.text(literal)).findFirst();
    }

    private Optional<Instant> time(String predicate) {
        return literals(predicate)
                .flatMap(time -> Json.parseTime(Terms.quoted(time)).stream())
                .max(Comparator.naturalOrder());
    }

    private Stream<String> literals(String predicate) {
        return with(predicate).map(Triple::object).filter(Terms::isLiteral);
    }

    private Stream<Triple> with(String predicate) {
        return triples.stream().filter(triple -> triple.predicate().equals(predicate));
    }
}

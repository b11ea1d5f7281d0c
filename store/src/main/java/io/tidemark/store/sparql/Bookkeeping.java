package io.tidemark.store.sparql;

import io.tidemark.model.Json;
import io.tidemark.model.TidemarkException;
import io.tidemark.rdf.Terms;
import io.tidemark.rdf.Triple;
import io.tidemark.rdf.Turtle;
import io.tidemark.rdf.Vocabulary;
import io.tidemark.rdf.WikiUris;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The triples that Tidemark keeps in a store beside the wiki's: the position, the lag triple, and notes of unfinished work. */
public record Bookkeeping(SparqlStore store, WikiUris uris) {
    public static final String SUBJECT = "<urn:tidemark:store>";
    private static final String POSITION = "<urn:tidemark:position>";
    private static final String NOTE = "<urn:tidemark:releasing>";

    public boolean owns(Triple triple) {
        return triple.subject().equals(SUBJECT) || triple.subject().equals(uris.root());
    }

    public Optional<Position> position() {
        return objects(SUBJECT, POSITION).map(Position::parse).min(Comparator.comparingLong(Position::offset));
    }

    /** The time in the lag triple, whichever tool wrote it. */
    public Optional<Instant> lag() {
        return objects(uris.root(), Vocabulary.DATE_MODIFIED)
                .flatMap(time -> Json.parseTime(Terms.quoted(time)).stream())
                .min(Comparator.naturalOrder());
    }

    /** Fails unless the store takes updates. It changes nothing. */
    public void probe() {
        probe(store);
    }

    private static void probe(SparqlStore store) {
        store.update(store.sparql().delete(List.of(new Triple(SUBJECT, NOTE, SUBJECT))));
    }

    /** Fails, naming the settings to check, unless the store answers queries and takes updates. */
    public static void checkAccess(SparqlStore store) {
        store.has(POSITION);
        try {
            probe(store);
        } catch (StoreException e) {
            throw e.kind() == StoreException.Kind.REFUSED
                    ? new TidemarkException(
                            e.getMessage() + " Check sparql.update-url and sparql.graph, and that updates are allowed.",
                            e)
                    : e;
        }
    }

    /** The operations that write the lag triple and then the position, the latter only if nobody else has moved it. */
    public List<String> move(@Nullable Position from, Position to) {
        Sparql sparql = store.sparql();
        List<String> operations = new ArrayList<>();
        if (to.edited().isAfter(Instant.EPOCH)
                && (from == null || !from.edited().equals(to.edited()))) {
            String old = sparql.in(uris.root() + " " + Vocabulary.DATE_MODIFIED + " ?old");
            operations.add("DELETE { " + old + " } WHERE { " + old + " }");
            operations.addAll(sparql.insert(
                    List.of(new Triple(uris.root(), Vocabulary.DATE_MODIFIED, Terms.dateTime(to.edited())))));
        }
        String position = SUBJECT + " " + POSITION + " ";
        operations.addAll(
                from == null
                        ? sparql.insert(List.of(new Triple(SUBJECT, POSITION, to.literal())))
                        : List.of("DELETE { " + sparql.in(position + "?old") + " } INSERT { "
                                + sparql.in(position + to.literal()) + " } WHERE { "
                                + sparql.in(position + "?old, " + from.literal()) + " }"));
        return operations;
    }

    /** A note of triples that an entity is letting go of, for the case that its request is applied only in part. */
    public static Triple note(Collection<Triple> released) {
        return new Triple(
                SUBJECT, NOTE, Terms.literal(released.stream().map(Triple::line).collect(Collectors.joining())));
    }

    /** The notes that an unfinished request has left, each with its triples. */
    public Map<Triple, List<Triple>> notes() {
        return objects(SUBJECT, NOTE)
                .distinct()
                .collect(Collectors.toMap(
                        note -> new Triple(SUBJECT, NOTE, note),
                        note -> Turtle.parse(Terms.text(note)).triples()));
    }

    private Stream<String> objects(String subject, String predicate) {
        return store.withSubjects(List.of(subject), predicate).stream()
                .map(Triple::object)
                .filter(Terms::isLiteral);
    }
}

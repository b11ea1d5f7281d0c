package io.tidemark.store;

import io.tidemark.model.BadInputException;
import io.tidemark.model.event.Origin;
import io.tidemark.model.mutation.Mutation;
import io.tidemark.model.mutation.Operation;
import io.tidemark.model.mutation.Part;
import io.tidemark.rdf.Terms;
import io.tidemark.rdf.Triple;
import io.tidemark.rdf.Turtle;
import io.tidemark.rdf.Vocabulary;
import io.tidemark.rdf.WikiUris;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * A mutation with its triples parsed. Shared triples are not kept apart, since their subjects tell.
 *
 * @param base the revision that a diff starts from
 */
record Change(Mutation mutation, Origin origin, long base, List<Triple> lost, List<Triple> gained) {

    static Change parse(Mutation mutation, Origin origin, WikiUris uris) {
        List<Triple> lost = triples(mutation, Part.DELETED, Part.UNLINKED);
        List<Triple> gained = triples(mutation, Part.ADDED, Part.LINKED);
        String self = uris.entity(mutation.entity());
        if (mutation.operation() != Operation.DELETE && version(gained, self) != mutation.revision()) {
            throw new BadInputException("it does not give " + self + " the schema:version " + mutation.revision());
        }
        return new Change(mutation, origin, version(lost, self), lost, gained);
    }

    /** The revision that some triples give an entity: 0 if none, and -1 if they disagree. */
    static long version(Collection<Triple> triples, String entity) {
        return triples.stream()
                .filter(triple -> triple.predicate().equals(Vocabulary.VERSION)
                        && triple.subject().equals(entity))
                .map(triple -> Terms.isLiteral(triple.object()) ? Terms.quoted(triple.object()) : "")
                .mapToLong(number -> number.matches("\\d{1,16}") ? Long.parseLong(number) : -1)
                .reduce((one, other) -> one == other ? one : -1)
                .orElse(0);
    }

    private static List<Triple> triples(Mutation mutation, Part own, Part shared) {
        List<Triple> triples = new ArrayList<>();
        Stream.of(own, shared)
                .flatMap(part -> mutation.turtle(part).stream())
                .forEach(piece -> triples.addAll(Turtle.parse(piece).triples()));
        if (triples.stream().anyMatch(Triple::hasBlankNode)) {
            throw new BadInputException("it has a blank node, which could never be removed again");
        }
        return triples;
    }
}

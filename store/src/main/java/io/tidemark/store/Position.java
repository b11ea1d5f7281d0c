package io.tidemark.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidemark.model.BadInputException;
import io.tidemark.model.Json;
import io.tidemark.model.TidemarkException;
import io.tidemark.rdf.Terms;
import io.tidemark.rdf.Triple;
import io.tidemark.rdf.Vocabulary;
import io.tidemark.rdf.WikiUris;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * How far a store has got. It is kept in the store, so that a copied or rolled-back store carries its own.
 *
 * @param topicId Kafka's id of the topic, since offsets mean nothing in another topic of the same name
 * @param offset the next record to read, never within a mutation
 * @param edited the time of the newest edit applied; the epoch if there was none
 */
public record Position(String topic, String topicId, long offset, Instant edited) {
    public static final String SUBJECT = "<urn:tidemark:store>";
    private static final String PREDICATE = "<urn:tidemark:position>";
    private static final int VERSION = 1;

    public static Optional<Position> read(SparqlStore store) {
        return store.withSubjects(List.of(SUBJECT), PREDICATE).stream()
                .map(triple -> parse(triple.object()))
                .min(Comparator.comparingLong(Position::offset));
    }

    /** Whether a triple is the position or the lag triple, and so not the wiki's. */
    public static boolean isBookkeeping(Triple triple, WikiUris uris) {
        return triple.subject().equals(SUBJECT) || triple.subject().equals(uris.root());
    }

    static Position parse(String literal) {
        try {
            Json position =
                    Json.read(Terms.quoted(literal).replace("\\\"", "\"").getBytes(UTF_8));
            if (position.count("version") != VERSION) {
                throw new BadInputException(
                        "it has format " + position.count("version") + " and this release reads " + VERSION);
            }
            return new Position(
                    position.text("topic"),
                    position.text("topic_id"),
                    position.count("offset"),
                    position.instant("edited"));
        } catch (BadInputException e) {
            throw new TidemarkException("Cannot read the store's position, at " + SUBJECT + ": " + e.getMessage(), e);
        }
    }

    String literal() {
        ObjectNode position = Json.object()
                .put("version", VERSION)
                .put("topic", topic)
                .put("topic_id", topicId)
                .put("offset", offset)
                .put("edited", Json.time(edited));
        return Terms.literal(position.toString());
    }

    /** The operations that write the lag triple and then this position. */
    List<String> operations(WikiUris uris) {
        String position = replace(new Triple(SUBJECT, PREDICATE, literal()));
        return edited.equals(Instant.EPOCH)
                ? List.of(position)
                : List.of(replace(new Triple(uris.root(), Vocabulary.DATE_MODIFIED, Terms.dateTime(edited))), position);
    }

    private static String replace(Triple triple) {
        String old = "{ " + triple.subject() + " " + triple.predicate() + " ?old }";
        return "DELETE " + old + " INSERT " + Sparql.block(List.of(triple)) + " WHERE { OPTIONAL " + old + " }";
    }
}

package io.tidemark.store.sparql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidemark.model.BadInputException;
import io.tidemark.model.Json;
import io.tidemark.model.TidemarkException;
import io.tidemark.rdf.Terms;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import org.apache.commons.lang3.compare.ComparableUtils;

/**
 * How far a store has got. It is kept in the store, so that a copied or rolled-back store carries its own.
 *
 * @param topicId Kafka's id of the topic, since offsets mean nothing in another topic
 * @param offset the next record to read, never within a mutation
 * @param edited the time in the lag triple; the epoch if there is none
 * @param vouched the updater has vouched that every edit before this time is in the store; the epoch if it has not
 * @param owedUntil mutations were left out whose successors lie up to this offset
 * @param written when a consumer last wrote this
 * @param bytesPerSecond how much of the stream the store took when it was last behind; 0 if it never was
 */
public record Position(
        String topic,
        String topicId,
        long offset,
        Instant edited,
        Instant vouched,
        long owedUntil,
        Instant written,
        long bytesPerSecond) {
    private static final int VERSION = 1;

    public Position {
        edited = edited.truncatedTo(ChronoUnit.MILLIS);
        vouched = vouched.truncatedTo(ChronoUnit.MILLIS);
        written = written.truncatedTo(ChronoUnit.MILLIS);
    }

    public Position movedTo(long newOffset, long newOwedUntil, long newBytesPerSecond) {
        return new Position(topic, topicId, newOffset, edited, vouched, newOwedUntil, Instant.now(), newBytesPerSecond);
    }

    /** With later times, unless mutations that were left out are still owed. */
    public Position reaching(Instant newEdited, Instant newVouched) {
        return offset <= owedUntil && owedUntil > 0
                ? this
                : new Position(
                        topic,
                        topicId,
                        offset,
                        Collections.max(List.of(edited, newEdited, newVouched)),
                        ComparableUtils.max(vouched, newVouched),
                        0,
                        written,
                        bytesPerSecond);
    }

    static Position parse(String literal) {
        try {
            Json position = Json.read(Terms.text(literal).getBytes(UTF_8));
            if (position.count("version") != VERSION) {
                throw new BadInputException(
                        "it has format " + position.count("version") + " and this release reads " + VERSION);
            }
            return new Position(
                    position.text("topic"),
                    position.text("topic_id"),
                    position.count("offset"),
                    position.instant("edited"),
                    position.instant("vouched"),
                    position.count("owed_until"),
                    position.instant("written"),
                    position.count("bytes_per_second"));
        } catch (BadInputException e) {
            throw new TidemarkException(
                    "Cannot read the store's position, at " + Bookkeeping.SUBJECT + ": " + e.getMessage(), e);
        }
    }

    String literal() {
        ObjectNode position = Json.object()
                .put("version", VERSION)
                .put("topic", topic)
                .put("topic_id", topicId)
                .put("offset", offset)
                .put("edited", Json.time(edited))
                .put("vouched", Json.time(vouched))
                .put("owed_until", owedUntil)
                .put("written", Json.time(written))
                .put("bytes_per_second", bytesPerSecond);
        return Terms.literal(position.toString());
    }
}

package io.tidemark.store.apply;

import io.tidemark.config.SparqlSettings;
import io.tidemark.kafka.Installation;
import io.tidemark.kafka.LogReader;
import io.tidemark.kafka.Records;
import io.tidemark.model.BadInputException;
import io.tidemark.model.Channel;
import io.tidemark.model.mutation.Chunk;
import io.tidemark.store.sparql.Bookkeeping;
import io.tidemark.store.sparql.Position;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.compare.ComparableUtils;
import org.apache.kafka.common.TopicPartition;

/**
 * Where in this stream a store stands.
 *
 * @param stored the position that the store holds, which may be of another stream
 * @param here the same in this stream's terms
 * @param gap why Kafka no longer has all that follows, if so
 */
public record Resumption(Optional<Position> stored, Position here, Optional<String> gap) {

    /** A store from another stream, or with only a lag triple, starts somewhat before its newest edit. */
    public static Resumption of(Bookkeeping books, LogReader reader, Installation installation) {
        TopicPartition stream = Records.log(Channel.MUTATION, installation.deployment());
        SparqlSettings settings = installation.settings().sparql();
        Optional<Position> stored = books.position();
        String topicId = reader.topicId(stream.topic());
        long beginning = reader.beginning(stream);
        if (stored.isPresent() && stored.get().topicId().equals(topicId)) {
            long offset = stored.get().offset();
            boolean kept = offset >= beginning && offset <= reader.end(stream);
            return new Resumption(
                    stored,
                    stored.get(),
                    gapUnless(
                            kept,
                            "The store is at offset " + offset + " of " + stream.topic()
                                    + ", which Kafka no longer has."));
        }
        Optional<Instant> lag = books.lag();
        Instant rewound =
                ComparableUtils.max(Instant.EPOCH, lag.orElse(Instant.EPOCH).minus(settings.rewind()));
        Instant start = lag.isPresent() ? rewound : Objects.requireNonNullElse(settings.start(), Instant.EPOCH);
        long offset = start.equals(Instant.EPOCH) ? beginning : reader.offsetAt(stream, start);
        Position here = new Position(
                stream.topic(),
                topicId,
                offset,
                rewound,
                Instant.EPOCH,
                0,
                Instant.EPOCH,
                stored.map(Position::bytesPerSecond).orElse(0L));
        if (lag.isPresent()) {
            boolean reaches = offset > beginning
                    || (beginning == 0
                            && firstEdit(reader, stream)
                                    .filter(first -> !first.isAfter(lag.get()))
                                    .isPresent());
            return new Resumption(
                    stored,
                    here,
                    gapUnless(
                            reaches,
                            "The store has the edits up to " + lag.get() + ", and " + stream.topic()
                                    + " does not reach back that far."));
        }
        String needs = start.equals(Instant.EPOCH)
                ? "has no position and sparql.start is not set"
                : "needs the mutations from " + start + " on";
        return new Resumption(
                stored,
                here,
                gapUnless(
                        beginning == 0 || offset > beginning,
                        "The store " + needs + ", but the start of " + stream.topic() + " has expired."));
    }

    /** A stream from which nothing has expired may still be younger than the store. */
    private static Optional<Instant> firstEdit(LogReader reader, TopicPartition stream) {
        List<Instant> times = new ArrayList<>();
        reader.readWhile(stream, 0, reader.end(stream), record -> {
            try {
                Chunk.readHeading(record.value())
                        .ifPresent(chunk -> times.add(chunk.share().time()));
                return times.isEmpty();
            } catch (BadInputException e) {
                return true;
            }
        });
        return times.stream().findFirst();
    }

    private static Optional<String> gapUnless(boolean whole, String gap) {
        return whole ? Optional.empty() : Optional.of(gap);
    }
}

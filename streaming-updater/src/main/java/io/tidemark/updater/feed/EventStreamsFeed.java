package io.tidemark.updater.feed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.launchdarkly.eventsource.EventSource;
import com.launchdarkly.eventsource.MessageEvent;
import com.launchdarkly.eventsource.StreamException;
import com.launchdarkly.eventsource.StreamHttpErrorException;
import com.launchdarkly.eventsource.StreamIOException;
import io.tidemark.config.Settings;
import io.tidemark.model.BadInputException;
import io.tidemark.model.Json;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.report.RecordPosition;
import io.tidemark.updater.input.Input;
import io.tidemark.updater.input.RecordParser;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.compare.ComparableUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Reads Wikimedia's EventStreams.
 *
 * <p>Its event ids hold each partition's last timestamp plus a millisecond, so resuming from one would skip the other
 * events of that millisecond. This resumes {@code slack} earlier; the job knows the repeats for duplicates.
 */
final class EventStreamsFeed implements Feed {
    /** The stream tells no end. It counts as live once no old event has come for this long. */
    private static final Duration CALM = Duration.ofSeconds(1);

    private static final Duration BETWEEN_REPORTS = Duration.ofMillis(200);

    /** Every partition has a canary more often than this. */
    private static final Duration LONGEST_QUIET = Duration.ofHours(1);

    private static final int LONGEST_TOPIC = 249;

    private final Settings settings;
    private final RecordParser parser;
    private final Pauses pauses = new Pauses();

    /** For each partition, as {@code TOPIC-NUMBER}, the time of the last event read. */
    private final Map<String, Instant> read = new TreeMap<>();

    private Instant start;
    private Instant reported = Instant.EPOCH;
    private Instant vouched = Instant.EPOCH;
    private volatile @Nullable EventSource connection;

    EventStreamsFeed(Settings settings, Instant start, RecordParser parser) {
        this.settings = settings;
        this.start = start;
        this.parser = parser;
    }

    static void check(Settings settings) {
        try (StreamConnection trial =
                new StreamConnection(settings.wiki(), settings.input().streamUrl(), null)) {
            trial.events().start();
        } catch (StreamException e) {
            if (!(e instanceof StreamHttpErrorException refusal && refusal.getCode() == 429)) {
                throw new TidemarkException(
                        "Cannot read " + settings.input().streamUrl() + ": " + TidemarkException.reason(e)
                                + ". Check input.stream-url.",
                        e);
            }
        }
    }

    @Override
    public void run(@Nullable Json position, Sink sink) throws InterruptedException {
        if (position != null) {
            start = position.instant("start");
            position.names("read").forEach(partition -> read.put(partition, position.instant("read", partition)));
        }
        while (true) {
            URI url = settings.input().streamUrl();
            URI since = URI.create(url + (url.getRawQuery() == null ? "?" : "&") + "since=" + resumeAt(start));
            try (StreamConnection open =
                    new StreamConnection(settings.wiki(), since, read.isEmpty() ? null : lastEventId())) {
                EventSource source = open.events();
                connection = source;
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                source.start();
                follow(open, sink);
            } catch (StreamException e) {
                pauses.failed(url + ": " + TidemarkException.reason(e), Duration.ZERO);
            }
        }
    }

    /** Returns if the stream falls silent. */
    private void follow(StreamConnection source, Sink sink) throws StreamException, InterruptedException {
        Set<String> heard = new HashSet<>();
        Map<String, Instant> readBefore = Map.copyOf(read);
        // How long it has waited for messages since the first fresh one after the last old one.
        Duration calm = null;
        while (true) {
            Instant waiting = Instant.now();
            MessageEvent message;
            try {
                message = source.read();
            } catch (StreamIOException e) {
                if (!(e.getIOException() instanceof SocketTimeoutException)) {
                    throw e;
                }
                // Silence may be a stall. It is the end only if a new connection has come to the same place again.
                if (!heard.isEmpty() && read.equals(readBefore)) {
                    vouched = waiting;
                    sink.accept(List.of(caughtUp()), position());
                }
                return;
            }
            if (!message.getEventName().equals(MessageEvent.DEFAULT_EVENT_NAME)) {
                throw new StreamIOException(new IOException("it sent an event of the type " + message.getEventName()));
            }
            pauses.succeeded();
            List<Input> inputs = new ArrayList<>();
            Instant written = take(message, heard, inputs);
            Instant now = Instant.now();
            if (written.isBefore(now.minus(settings.slack()))) {
                calm = null;
            } else {
                calm = calm == null ? Duration.ZERO : calm.plus(Duration.between(waiting, now));
                vouched = calm.compareTo(CALM) > 0 ? ComparableUtils.min(written, now) : vouched;
            }
            boolean due = now.isAfter(reported.plus(BETWEEN_REPORTS));
            if (due) {
                inputs.add(caughtUp());
                reported = now;
            }
            // Most events are other wikis'.
            if (!inputs.isEmpty()) {
                sink.accept(inputs, position());
            }
        }
    }

    /** Returns when the event was written; the epoch if it does not say. */
    private Instant take(MessageEvent message, Set<String> heard, List<Input> inputs) {
        byte[] value = message.getData().getBytes(UTF_8);
        RecordPosition place = new RecordPosition("event-streams", 0, 0);
        Instant written = Instant.EPOCH;
        try {
            Json meta = Json.read(value);
            if (meta.text("meta", "topic").length() > LONGEST_TOPIC) {
                throw new BadInputException("its topic is none of Kafka's");
            }
            place = new RecordPosition(
                    meta.text("meta", "topic"),
                    Math.toIntExact(meta.count("meta", "partition")),
                    meta.countOrZero("meta", "offset"));
            written = meta.instant("meta", "dt");
            for (Json entry : Json.readList(Objects.toString(message.getLastEventId(), "[]"))) {
                String partition = entry.text("topic") + "-" + entry.count("partition");
                read.putIfAbsent(partition, start);
                if (partition.equals(name(place)) && entry.has("timestamp")) {
                    written = Instant.ofEpochMilli(entry.count("timestamp") - 1);
                }
            }
            // A partition that has been read begins with its last event again.
            Instant last = read.getOrDefault(name(place), start);
            if (heard.add(name(place))
                    && last.isAfter(Instant.EPOCH)
                    && written.isAfter(last.plus(last.equals(start) ? LONGEST_QUIET : settings.slack()))) {
                inputs.add(parser.gap(name(place), last, written));
            }
            read.put(name(place), written);
        } catch (BadInputException | ArithmeticException e) {
            LoggerFactory.getLogger(EventStreamsFeed.class)
                    .debug("The position stays, and the event may still be of use", e);
        }
        parser.parseEvent(place, value, name(place), written).ifPresent(inputs::add);
        return written;
    }

    private static String name(RecordPosition place) {
        return place.topic() + "-" + place.partition();
    }

    private Input caughtUp() {
        Map<String, Instant> partitions = new HashMap<>();
        read.keySet().forEach(partition -> partitions.put(partition, vouched));
        return new Input.CaughtUp(SOURCE, partitions, vouched);
    }

    private long resumeAt(Instant last) {
        return Math.max(0, last.minus(settings.slack()).toEpochMilli());
    }

    private String lastEventId() {
        ArrayNode id = Json.object().arrayNode();
        read.forEach((partition, last) -> {
            int dash = partition.lastIndexOf('-');
            id.addObject()
                    .put("topic", partition.substring(0, dash))
                    .put("partition", Long.parseLong(partition.substring(dash + 1)))
                    .put("timestamp", resumeAt(last));
        });
        return id.toString();
    }

    private JsonNode position() {
        ObjectNode position = Json.object().put("start", Json.time(start));
        ObjectNode partitions = position.putObject("read");
        read.forEach((partition, last) -> partitions.put(partition, Json.time(last)));
        return position;
    }

    @Override
    public void close() {
        EventSource open = connection;
        if (open != null) {
            open.close();
        }
    }
}

package io.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.harness.StreamClient;
import io.tidemark.model.Json;
import io.tidemark.rdf.Triple;
import io.tidemark.rdf.Turtle;
import io.tidemark.rdf.Vocabulary;
import io.tidemark.rdf.WikiUris;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.compare.ComparableUtils;

/**
 * A store kept by the rules of {@code qlever update-wikidata}: a batch has no timer, takes its newest {@code meta.dt} as complete, reconnects at the last offset plus
 * one, never removes unlinked data, and deletes an entity by its own triples and those of its typed statements.
 */
final class QleverModel {
    static final String STATEMENT = Vocabulary.WIKIBASE + "Statement>";
    private static final String TOPIC = "eqiad.rdf-streaming-updater.mutation";
    private static final Map<String, String> AGENT = Map.of("User-Agent", "qlever update-wikidata");

    final Set<Triple> triples = new HashSet<>();
    Instant completeUntil = Instant.EPOCH;
    private final URI stream;
    private final WikiUris uris;
    private long offset;

    QleverModel(URI stream, WikiUris uris, String since) throws IOException {
        this.stream = stream;
        this.uris = uris;
        try (StreamClient client = new StreamClient(URI.create(stream + "?since=" + since), AGENT)) {
            Json first = client.next();
            assertThat(first.text("meta", "topic")).isEqualTo(TOPIC);
            offset = first.count("meta", "offset");
        }
    }

    /** Applies one batch. */
    void batch() throws IOException {
        Map<String, String> headers = new HashMap<>(AGENT);
        headers.put("Last-Event-ID", "[{\"topic\": \"" + TOPIC + "\", \"partition\": 0, \"offset\": " + offset + "}]");
        Set<String> deleted = new HashSet<>();
        int size = 0;

        try (StreamClient client = new StreamClient(stream, headers)) {
            for (; ; size++) {
                Json message = client.next();
                boolean adds = message.has("rdf_added_data") || message.has("rdf_linked_shared_data");
                boolean isNow =
                        Duration.between(message.instant("meta", "dt").truncatedTo(ChronoUnit.SECONDS), Instant.now())
                                        .toMillis()
                                < 1000;
                if ((adds && deleted.contains(message.text("entity_id"))) || (isNow && size > 0)) {
                    break;
                }
                if (message.text("operation").equals("delete")) {
                    deleted.add(message.text("entity_id"));
                }
                part(message, "rdf_deleted_data").forEach(triples::remove);
                triples.addAll(part(message, "rdf_added_data"));
                triples.addAll(part(message, "rdf_linked_shared_data"));
                completeUntil = ComparableUtils.max(completeUntil, message.instant("meta", "dt"));
                offset = message.count("meta", "offset") + 1;
            }
        }
        Set<String> gone = deleted.stream()
                .map(id -> "<" + uris.conceptUri() + id + ">")
                .collect(Collectors.toCollection(HashSet::new));
        gone.addAll(triples.stream()
                .filter(link -> gone.contains(link.subject())
                        && triples.contains(new Triple(link.object(), Vocabulary.TYPE, STATEMENT)))
                .map(Triple::object)
                .toList());
        triples.removeIf(triple -> gone.contains(triple.subject()));
    }

    private static List<Triple> part(Json message, String field) {
        return Turtle.parse(message.optionalText(field, "data").orElse("")).triples();
    }
}

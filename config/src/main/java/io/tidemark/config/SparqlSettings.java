package io.tidemark.config;

import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The store that {@code tidemark apply} writes. */
public record SparqlSettings(
        @Setting("The store's SPARQL 1.1 query endpoint.") @Nullable
        URI queryUrl,

        @Setting("The store's SPARQL 1.1 update endpoint. Unless set, the query endpoint.") @Nullable
        URI updateUrl,

        @Setting(value = "How long one request may take.", byDefault = "2min", min = "100ms")
        Duration timeout,

        @Setting(
                value = "About how much of the mutation stream goes into one update request.",
                byDefault = "4MB",
                min = "1KB")
        Size batchSize,

        @Setting(
                "Where in the mutation stream a store without a position starts: at the records written from this time on. Unless set, at the first record, which must not have expired.")
        @Nullable
        Instant start)
        implements Serializable {

    public URI queryEndpoint() {
        return SettingsException.required(queryUrl, "sparql.query-url", "http://localhost:3030/wiki/query");
    }

    public URI updateEndpoint() {
        return updateUrl == null ? queryEndpoint() : updateUrl;
    }
}

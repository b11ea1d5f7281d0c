package io.tidemark.server.status;

import io.tidemark.config.Settings;
import io.tidemark.config.SettingsException;
import io.tidemark.config.SettingsLoader;
import io.tidemark.config.SparqlSettings;
import io.tidemark.kafka.Installation;
import io.tidemark.model.TidemarkException;
import io.tidemark.rdf.WikiUris;
import io.tidemark.store.sparql.Bookkeeping;
import io.tidemark.store.sparql.SparqlStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Looks at one store's position again and again. */
final class StoreWatch implements AutoCloseable {
    private final SparqlStore store;
    private final Bookkeeping books;
    private volatile Status.Store seen;

    private StoreWatch(String name, SparqlSettings settings, WikiUris uris) {
        this.store = new SparqlStore(settings);
        this.books = new Bookkeeping(store, uris);
        this.seen = new Status.Store(name, "It has not answered yet.", null, new TreeMap<>());
    }

    static List<StoreWatch> all(Installation installation) {
        Settings settings = installation.settings();
        WikiUris uris = new WikiUris(installation.site().conceptUri());
        if (settings.serve().stores().isEmpty()) {
            return Stream.ofNullable(settings.sparql().queryUrl())
                    .map(url -> new StoreWatch(url.getAuthority(), settings.sparql(), uris))
                    .toList();
        }
        return new TreeMap<>(settings.serve().stores())
                .entrySet().stream()
                        .map(store -> new StoreWatch(store.getKey(), settings(store.getKey(), store.getValue()), uris))
                        .toList();
    }

    private static SparqlSettings settings(String name, String address) {
        int hash = (address + "#").indexOf('#');
        try {
            return SettingsLoader.load(
                            null,
                            List.of(
                                    "sparql.query-url=" + address.substring(0, hash),
                                    "sparql.graph=" + address.substring(Math.min(hash + 1, address.length())),
                                    "sparql.timeout=10s"))
                    .sparql();
        } catch (SettingsException e) {
            throw new SettingsException("serve.stores." + name + ": " + e.getMessage());
        }
    }

    Status.Store seen() {
        return seen;
    }

    void look() {
        Instant now = Instant.now();
        NavigableMap<Instant, Duration> lags = new TreeMap<>(seen.lags().tailMap(now.minus(Status.HISTORY), true));
        try {
            Status.Store found =
                    new Status.Store(seen.name(), "", books.position().orElse(null), lags);
            found.lagAt(now).ifPresent(lag -> lags.put(now, lag));
            seen = found;
        } catch (RuntimeException e) {
            seen = new Status.Store(seen.name(), TidemarkException.reason(e), null, lags);
        }
    }

    @Override
    public void close() {
        store.close();
    }
}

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
import io.tidemark.store.sparql.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Looks at one store's position again and again. */
final class StoreWatch implements AutoCloseable {
    private final SparqlStore store;
    private final Bookkeeping books;
    private final boolean isGuest;
    private volatile Status.Store seen;
    private volatile boolean denied;

    private StoreWatch(String name, SparqlSettings settings, WikiUris uris) {
        this.store = new SparqlStore(settings);
        this.isGuest = settings.username() == null && settings.token() == null;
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

    /** Nothing for a store that is asked without a login and wants one, which says nothing of its health. */
    Optional<Status.Store> seen() {
        return denied ? Optional.empty() : Optional.of(seen);
    }

    void look() {
        Instant now = Instant.now();
        NavigableMap<Instant, Duration> lags = new TreeMap<>(seen.lags().tailMap(now.minus(Status.HISTORY), true));
        try {
            Status.Store found =
                    new Status.Store(seen.name(), "", books.position().orElse(null), lags);
            found.lagAt(now).ifPresent(lag -> lags.put(now, lag));
            seen = found;
            denied = false;
        } catch (RuntimeException e) {
            denied = isGuest && e instanceof StoreException refusal && refusal.kind() == StoreException.Kind.DENIED;
            seen = new Status.Store(seen.name(), TidemarkException.reason(e), null, lags);
        }
    }

    @Override
    public void close() {
        store.close();
    }
}

package io.tidemark.store.sparql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.tidemark.config.SparqlSettings;
import io.tidemark.rdf.Terms;
import io.tidemark.rdf.Triple;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One graph of a store, over the SPARQL 1.1 protocol. Every failure is a {@link StoreException}. */
public final class SparqlStore implements AutoCloseable {
    /** Stores that cap their results do so silently, at a round number. */
    private static final int ROUND = 1000;
    /** Percent-encoding can triple a query. */
    private static final int ENCODING_SHARE = 4;

    private final Endpoint queries;
    private final Endpoint updates;
    private final @Nullable String graph;

    public SparqlStore(SparqlSettings settings) {
        queries = new Endpoint(settings.queryEndpoint(), "sparql.query-url", settings);
        updates = new Endpoint(settings.updateEndpoint(), "sparql.update-url", settings);
        graph = settings.graph() == null ? null : Terms.iri(settings.graph());
    }

    /** Writes operations for {@link #update}, within the size that the store is known to take. */
    public Sparql sparql() {
        return new Sparql(graph, updates.limit());
    }

    /** Everything in the graph, which must be small. */
    public List<Triple> all() {
        Set<Triple> triples = new LinkedHashSet<>();
        select("", "?p", triples::add);
        return List.copyOf(triples);
    }

    /** Streams every triple with this predicate, at least once. */
    public void forEach(String predicate, Consumer<Triple> rows) {
        select("", predicate, rows);
    }

    /** All triples of these subjects. */
    public List<Triple> describe(Collection<String> subjects) {
        return matching("?s", subjects, "?p");
    }

    public List<Triple> withSubjects(Collection<String> subjects, String predicate) {
        return matching("?s", subjects, predicate);
    }

    public List<Triple> withObjects(String predicate, Collection<String> objects) {
        return matching("?o", objects, predicate);
    }

    /** Sends operations in order: in one request, unless the store has refused one so large. */
    public void update(List<String> operations) {
        for (String request : Sparql.pack(operations, " ;\n", Integer.MAX_VALUE, updates.limit())) {
            updates.post("application/sparql-update", request, answer -> {});
        }
    }

    private List<Triple> matching(String variable, Collection<String> terms, String predicate) {
        while (true) {
            Set<Triple> triples = new LinkedHashSet<>();
            try {
                new Sparql(graph, queries.limit())
                        .values(
                                variable,
                                terms.stream()
                                        .map(term -> '(' + Sparql.term(term) + ')')
                                        .toList(),
                                ENCODING_SHARE)
                        .forEach(values -> select(values, predicate, triples::add));
                return List.copyOf(triples);
            } catch (StoreException e) {
                if (e.kind() != StoreException.Kind.TOO_LARGE) {
                    throw e;
                }
            }
        }
    }

    /** A result that may have been capped is read again in sorted pages, so its rows can come twice. */
    private void select(String values, String predicate, Consumer<Triple> rows) {
        String variables = predicate.equals("?p") ? "?s ?p ?o" : "?s ?o";
        String query =
                "SELECT " + variables + " WHERE { " + values + " " + sparql().in("?s " + predicate + " ?o") + " }";
        long page = run(query, predicate, rows);
        // Virtuoso limits how far a sorted result can be paged, unless a subquery sorts it.
        String sorted = "SELECT " + variables + " WHERE { { " + query + " ORDER BY " + variables + " } } LIMIT " + page
                + " OFFSET ";
        for (long read = 0, last = page; page > 0 && page % ROUND == 0 && last == page; read += last) {
            last = run(sorted + read, predicate, rows);
        }
    }

    private long run(String query, String predicate, Consumer<Triple> rows) {
        AtomicLong count = new AtomicLong();
        queries.post("application/x-www-form-urlencoded", "query=" + URLEncoder.encode(query, UTF_8), answer -> {
            try {
                count.set(Results.read(answer, predicate, rows));
            } catch (JsonProcessingException e) {
                throw queries.failure(
                        StoreException.Kind.UNAVAILABLE,
                        "did not answer with SPARQL results in JSON. Check sparql.query-url.");
            }
        });
        return count.get();
    }

    @Override
    public void close() {
        try (updates) {
            queries.close();
        }
    }
}

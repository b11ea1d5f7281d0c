package io.tidemark.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.config.SparqlSettings;
import io.tidemark.rdf.Terms;
import io.tidemark.rdf.Triple;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.jena.riot.ResultSetMgr;
import org.apache.jena.riot.resultset.ResultSetLang;
import org.apache.jena.shared.JenaException;
import org.apache.jena.sys.JenaSystem;

/** A store's default graph, over the SPARQL 1.1 protocol. */
public final class SparqlStore {
    static {
        JenaSystem.init();
    }

    private static final int TERMS_PER_QUERY = 1000;
    private static final int QUOTED_CHARACTERS = 200;

    private final URI queryUrl;
    private final URI updateUrl;
    private final Duration timeout;
    private final HttpClient http;

    public SparqlStore(SparqlSettings settings) {
        queryUrl = settings.queryEndpoint();
        updateUrl = settings.updateEndpoint();
        timeout = settings.timeout();
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(timeout)
                .build();
    }

    /** Everything in the store, which must be small. */
    public List<Triple> all() {
        return select("?s ?p ?o");
    }

    /** All triples of these subjects. */
    List<Triple> describe(Collection<String> subjects) {
        return paged("?s", subjects, "?s ?p ?o");
    }

    List<Triple> withSubjects(Collection<String> subjects, String predicate) {
        return paged("?s", subjects, "?s " + predicate + " ?o BIND(" + predicate + " AS ?p)");
    }

    List<Triple> withObjects(String predicate, Collection<String> objects) {
        return paged("?o", objects, "?s " + predicate + " ?o BIND(" + predicate + " AS ?p)");
    }

    public void update(String update) {
        post(updateUrl, "application/sparql-update; charset=utf-8", update, "sparql.update-url");
    }

    private List<Triple> paged(String variable, Collection<String> terms, String pattern) {
        List<String> all = List.copyOf(terms);
        List<Triple> triples = new ArrayList<>();
        for (int from = 0; from < all.size(); from += TERMS_PER_QUERY) {
            List<String> page = all.subList(from, Math.min(all.size(), from + TERMS_PER_QUERY));
            triples.addAll(select(Sparql.values(variable, page) + " " + pattern));
        }
        return triples;
    }

    private List<Triple> select(String pattern) {
        String form = "query=" + URLEncoder.encode("SELECT ?s ?p ?o WHERE { " + pattern + " }", UTF_8);
        byte[] answer = post(queryUrl, "application/x-www-form-urlencoded; charset=utf-8", form, "sparql.query-url");
        List<Triple> triples = new ArrayList<>();
        try {
            ResultSetMgr.read(new ByteArrayInputStream(answer), ResultSetLang.RS_JSON)
                    .forEachRemaining(row -> triples.add(new Triple(
                            Terms.of(row.get("s").asNode()),
                            Terms.of(row.get("p").asNode()),
                            Terms.of(row.get("o").asNode()))));
        } catch (JenaException e) {
            throw new StoreException(
                    queryUrl + " did not answer with SPARQL results in JSON. Check sparql.query-url.", false);
        }
        return triples;
    }

    private byte[] post(URI url, String type, String body, String setting) {
        HttpRequest request = HttpRequest.newBuilder(url)
                .header("Content-Type", type)
                .header("Accept", "application/sparql-results+json, */*;q=0.1")
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        // The request's own timeout would not cover an answer that stalls after its headers.
        Future<HttpResponse<byte[]>> exchange = http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
        HttpResponse<byte[]> response;
        try {
            response = exchange.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            exchange.cancel(true);
            String reason = e instanceof TimeoutException ? "sparql.timeout has passed" : "the connection failed";
            throw new StoreException(
                    "No answer from the store at " + url + ": " + reason + ". Check that it runs, and " + setting + ".",
                    true);
        } catch (InterruptedException e) {
            exchange.cancel(true);
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted");
        }
        int status = response.statusCode();
        if (status / 100 != 2) {
            String said =
                    new String(response.body(), UTF_8).replaceAll("\\s+", " ").strip();
            boolean passing = status >= 500 || status == 429 || status == 408;
            throw new StoreException(
                    "The store at " + url + " answered HTTP " + status + ": "
                            + said.substring(0, Math.min(said.length(), QUOTED_CHARACTERS))
                            + (passing ? "" : " Check " + setting + "."),
                    passing);
        }
        return response.body();
    }
}

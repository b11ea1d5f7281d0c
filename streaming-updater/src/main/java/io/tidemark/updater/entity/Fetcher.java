package io.tidemark.updater.entity;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidemark.model.EntityId;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.mutation.Operation;
import io.tidemark.model.report.FetchError;
import io.tidemark.model.sequencing.Attempt;
import io.tidemark.rdf.Revision;
import io.tidemark.wiki.Outage;
import io.tidemark.wiki.OutageCheck;
import io.tidemark.wiki.WikiClient;
import io.tidemark.wiki.WikiException;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;

/**
 * Gets the revisions that an attempt needs, over one connection at a time. When a request fails, an {@link OutageCheck}
 * tells whether the fault is the wiki's or this entity's.
 */
final class Fetcher implements AutoCloseable {
    private final WikiClient wiki;
    private final OutageCheck outages;
    private final Cache<EntityId, Revision> published;
    private final Counter requests;
    private final Counter cacheHits;

    Fetcher(WikiClient wiki, long cacheBytes, MetricGroup metrics) {
        this.wiki = wiki;
        this.published = Caffeine.newBuilder()
                .maximumWeight(cacheBytes)
                .weigher((EntityId entity, Revision revision) -> revision.turtle().length)
                .executor(Runnable::run)
                .build();
        this.requests = metrics.counter("wikiRequests", new ThreadSafeSimpleCounter());
        this.cacheHits = metrics.counter("cacheHits");
        this.outages = new OutageCheck(wiki, requests::inc);
    }

    CompletableFuture<Fetch> fetch(Attempt attempt) {
        EntityId entity = attempt.entity();
        CompletableFuture<Fetch> target = revision(entity, attempt.target());
        if (attempt.operation() != Operation.DIFF) {
            return target;
        }
        Revision cached = published.getIfPresent(entity);
        boolean hit = cached != null && cached.number() == attempt.base();
        cacheHits.inc(hit ? 1 : 0);

        return target.thenCompose(fetch -> {
            if (!(fetch instanceof Fetch.Done done)) {
                return completedFuture(fetch);
            }
            return hit
                    ? completedFuture(new Fetch.Done(cached, done.target()))
                    : revision(entity, attempt.base()).thenApply(base -> withBase(done, base));
        });
    }

    /** Tells whether a document that turned out unusable is this entity's fault or the whole wiki's. */
    CompletableFuture<Fetch> blame(EntityId entity, Fetch.Failed failure) {
        return outages.explain(entity)
                .thenApply(outage -> outage.<Fetch>map(Fetch.WikiDown::new).orElse(failure));
    }

    /** Keeps what was published, as the base of the next diff. */
    void remember(Revision revision) {
        published.put(revision.entity(), revision);
        outages.served(revision.entity());
    }

    void forget(EntityId entity) {
        published.invalidate(entity);
    }

    private static Fetch withBase(Fetch.Done done, Fetch base) {
        if (base instanceof Fetch.Done old) {
            return new Fetch.Done(old.target(), done.target());
        }
        return base instanceof Fetch.WikiDown ? base : done;
    }

    private CompletableFuture<Fetch> revision(EntityId entity, long number) {
        requests.inc();
        return wiki.turtle(entity, number)
                .thenApply(turtle -> served(entity, number, turtle))
                .exceptionallyCompose(failure -> explain(entity, number, WikiException.behind(failure)));
    }

    private CompletableFuture<Fetch> explain(EntityId entity, long number, WikiException failure) {
        String reason = TidemarkException.reason(failure);
        return switch (failure.kind()) {
            case THROTTLED -> completedFuture(down(failure));
            case UNAVAILABLE, UNUSABLE -> blame(entity, new Fetch.Failed(FetchError.UNEXPECTED_RESPONSE, reason));
            case NOT_FOUND ->
                askApi(wiki.redirect(entity, number)
                        .thenCompose(found -> found.map(
                                        redirect -> completedFuture(served(entity, number, redirect.document())))
                                .orElseGet(
                                        () -> blame(entity, new Fetch.Failed(FetchError.ENTITY_NOT_FOUND, reason)))));
        };
    }

    private Fetch served(EntityId entity, long number, byte[] turtle) {
        return new Fetch.Done(
                null,
                new Revision(
                        entity, number, turtle, wiki.turtleUrl(entity, number).toString()));
    }

    private CompletableFuture<Fetch> askApi(CompletableFuture<Fetch> question) {
        requests.inc();
        return question.exceptionallyCompose(failure -> {
            WikiException refusal = WikiException.behind(failure);
            if (refusal.kind() == WikiException.Kind.THROTTLED) {
                return completedFuture(down(refusal));
            }
            requests.inc();
            Fetch ofThisEntity = new Fetch.Failed(FetchError.UNEXPECTED_RESPONSE, TidemarkException.reason(refusal));
            return wiki.ping()
                    .handle((answer, silence) -> silence == null ? ofThisEntity : down(WikiException.behind(silence)));
        });
    }

    private static Fetch down(WikiException failure) {
        return new Fetch.WikiDown(Outage.of(failure));
    }

    @Override
    public void close() {
        wiki.close();
    }
}

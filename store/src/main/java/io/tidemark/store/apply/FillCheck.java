package io.tidemark.store.apply;

import io.tidemark.config.SettingsException;
import io.tidemark.config.WikiSettings;
import io.tidemark.kafka.Installation;
import io.tidemark.model.EntityId;
import io.tidemark.model.Site;
import io.tidemark.model.TidemarkException;
import io.tidemark.store.sparql.EntityReader;
import io.tidemark.wiki.Listing;
import io.tidemark.wiki.Lookup;
import io.tidemark.wiki.Sites;
import io.tidemark.wiki.WikiClient;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.commons.lang3.compare.ComparableUtils;
import org.apache.kafka.common.errors.InterruptException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out whether a store has the wiki's entities. Having them is enough, if each came whole through the stream or from the stream's own dump.
 * For a store that began empty it asks for all, but goes no further than the first page of which one is missing. For one that was
 * loaded it draws a sample, which finds a load that is unfinished or lacks a part.
 */
final class FillCheck implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FillCheck.class);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final Duration WORTH_WAITING = Duration.ofSeconds(5);

    private static final int SAMPLED_PAGES = 10;

    private final Installation installation;
    private final boolean samples;
    private final EntityReader store;
    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(task -> new Thread(task, "tidemark-fill-check"));
    private Future<?> attempt = CompletableFuture.completedFuture(null);
    private Duration pause = FIRST_PAUSE;
    private Instant due = Instant.EPOCH;
    private volatile boolean passed;

    /** How far the list has been read. Only the thread uses these. */
    private int namespace;

    private int drawn;

    private String from = "";
    private final Set<EntityId> missing = new LinkedHashSet<>();

    FillCheck(Installation installation, EntityReader store, boolean samples) {
        this.samples = samples;
        this.installation = installation;
        this.store = store;
    }

    /** It never waits, but goes on checking in the background, less and less often. */
    boolean hasPassed() {
        if (!passed && attempt.isDone() && Instant.now().isAfter(due)) {
            due = Instant.now().plus(pause);
            pause = ComparableUtils.min(pause.multipliedBy(2), LONGEST_PAUSE);
            attempt = thread.submit(this::check);
        }
        return passed;
    }

    /** Checks now, and waits a little for the outcome. */
    void hurry() {
        try {
            attempt = thread.submit(this::check);
            attempt.get(WORTH_WAITING.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            LOG.debug("The check goes on later", e);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    private void check() {
        WikiSettings settings = installation.settings().wiki();
        try {
            Site site = installation.site().namespaces().isEmpty() ? Sites.discover(settings) : installation.site();
            try (WikiClient wiki = new WikiClient(settings, site, 1)) {
                while (!passed && !isAnyMissing(wiki)) {
                    passed = samples
                            ? drawn == SAMPLED_PAGES
                            : namespace == site.namespaces().size();
                    if (!passed && samples) {
                        List<EntityId> sample =
                                wiki.random(WikiClient.LONGEST_LIST).get();
                        missing.addAll(sample);
                        drawn = sample.size() < WikiClient.LONGEST_LIST / 2 ? SAMPLED_PAGES : drawn + 1;
                    } else if (!passed) {
                        Listing page = wiki.list(site.namespaces().get(namespace), from, WikiClient.LONGEST_LIST)
                                .get();
                        missing.addAll(page.pages().keySet());
                        from = page.next().orElse("");
                        namespace += page.next().isEmpty() ? 1 : 0;
                    }
                }
            }
        } catch (ExecutionException | TidemarkException | SettingsException e) {
            LOG.info(
                    "Cannot tell yet whether the store has all of the wiki's entities: {}",
                    TidemarkException.reason(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean isAnyMissing(WikiClient wiki) throws ExecutionException, InterruptedException {
        missing.removeAll(store.versions(missing).keySet());
        missing.removeAll(store.stubs(missing));
        for (List<EntityId> some : WikiClient.batches(List.copyOf(missing))) {
            Lookup now = wiki.lookUp(some, installation.settings().slack()).get();
            if (some.stream().anyMatch(entity -> now.page(entity).isPresent())) {
                return true;
            }
            some.forEach(missing::remove);
        }
        return false;
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}

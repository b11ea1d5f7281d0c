package io.tidemark.cli;

import io.tidemark.config.Settings;
import io.tidemark.config.SettingsException;
import io.tidemark.kafka.Installation;
import io.tidemark.model.EntityId;
import io.tidemark.model.TidemarkException;
import io.tidemark.reconciler.Repairs;
import io.tidemark.reconciler.Request;
import io.tidemark.store.verify.Difference;
import io.tidemark.store.verify.Tally;
import io.tidemark.store.verify.Verifier;
import io.tidemark.store.verify.VerifyMetrics;
import io.tidemark.updater.SettingsOptions;
import io.tidemark.wiki.Sites;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description =
                "Compares the store with the wiki, and exits 1 if they differ. Without ids or --sample, it covers everything.")
final class VerifyCommand implements Callable<Integer> {
    @Mixin
    private SettingsOptions settings;

    @Mixin
    private Output output;

    @Mixin
    private EntityArguments entities;

    @Option(names = "--content", description = "Compares triples too, with one request to the wiki for each entity.")
    private boolean content;

    @Option(
            names = "--sample",
            paramLabel = "N",
            description = "Covers so many entities, drawn at random from the wiki and the store.")
    private @Nullable Integer sample;

    @Option(names = "--repair", description = "Queues a repair of each entity that differs.")
    private boolean repair;

    @Option(
            names = "--every",
            paramLabel = "DURATION",
            description = "Keeps running, with this pause between passes, such as 1h.")
    private @Nullable Duration every;

    @Option(names = "--restart", description = "Begins again, although an earlier sweep was left unfinished.")
    private boolean restart;

    @Override
    public Integer call() throws InterruptedException {
        if (sample != null && (sample < 1 || entities.isGiven())) {
            throw new SettingsException("--sample takes a number above 0, and does not go with ids");
        }
        Settings loaded = settings.load();
        loaded.sparql().queryEndpoint();
        Set<EntityId> named = entities.isGiven() ? entities.read() : Set.of();
        Repairs repairs = repair ? new Repairs(loaded) : null;
        Installation installation = new Installation(loaded, Sites.discover(loaded.wiki()));
        Shutdown.interruptOnSignal();
        try (MetricsEndpoint endpoint =
                new MetricsEndpoint(loaded, loaded.metrics().verifyPort(), Map.of())) {
            VerifyMetrics metrics = new VerifyMetrics(endpoint.registry());
            for (boolean first = true; ; first = false) {
                try {
                    Tally tally = pass(installation, named, restart && first, repairs, metrics);
                    metrics.finished(tally);
                    endpoint.push("tidemark-verify");
                    output.print(tally, describe(tally));
                    if (every == null) {
                        return tally.total() == 0 ? 0 : Tidemark.FAILED;
                    }
                } catch (TidemarkException e) {
                    if (every == null || Shutdown.isRequested()) {
                        throw e;
                    }
                    LoggerFactory.getLogger(VerifyCommand.class)
                            .warn("This pass stopped, and the next goes on from there: {}", e.getMessage());
                }
                Thread.sleep(every.toMillis());
            }
        }
    }

    private Tally pass(
            Installation installation,
            Set<EntityId> named,
            boolean anew,
            @Nullable Repairs repairs,
            VerifyMetrics metrics) {
        try (ProgressLine bar = new ProgressLine("Verifying");
                Verifier verifier = new Verifier(
                        installation, new Verifier.Options(content, repair, every != null), new Verifier.Listener() {
                            @Override
                            public void found(List<Difference> differences) {
                                if (repairs != null && every != null) {
                                    repairs.addWhenThereIsRoom(
                                            Difference.repairable(differences), Difference.gone(differences));
                                } else if (repairs != null) {
                                    repairs.request(Request.Action.ADD, Difference.repairable(differences));
                                }
                                metrics.found(differences);
                                differences.forEach(difference -> output.print(difference, describe(difference)));
                            }

                            @Override
                            public void progressed(long checked, long total) {
                                bar.show(checked, total);
                            }

                            @Override
                            public void counted(long stored) {
                                if (repairs != null) {
                                    repairs.noteStoreSize(stored);
                                }
                            }
                        })) {
            return sample != null
                    ? verifier.sample(sample)
                    : named.isEmpty() ? verifier.sweep(anew) : verifier.check(named);
        }
    }

    private static String describe(Difference difference) {
        String how = switch (difference.kind()) {
            case MISSING -> "the wiki has revision " + difference.wiki();
            case STALE ->
                "the wiki has revision " + difference.wiki() + ", the store "
                        + (difference.store() < 0 ? "several" : difference.store());
            case DELETED -> "the store still has it";
            case CONTENT, UNCHECKED -> difference.detail();
        };
        return Table.of(
                List.of(List.of("%-12s".formatted(difference.entity()), "%-9s".formatted(difference.kind()), how)));
    }

    private String describe(Tally tally) {
        String kinds = tally.differences().entrySet().stream()
                .map(kind -> kind.getValue() + " " + kind.getKey())
                .collect(Collectors.joining(", "));
        long wrong = tally.total() - tally.differences().getOrDefault(Difference.Kind.UNCHECKED, 0L);
        return "Checked %,d entities by %s: %s.%s%s"
                .formatted(
                        tally.checked(),
                        content ? "content" : "revision",
                        kinds.isEmpty() ? "no difference" : kinds,
                        tally.changing() == 0 ? "" : " Left out " + tally.changing() + " that were being edited.",
                        wrong == 0
                                ? ""
                                : repair
                                        ? " Queued " + wrong + " for repair."
                                        : " Add --repair to queue their repairs.");
    }
}

package io.tidemark.cli;

import io.tidemark.config.Settings;
import io.tidemark.kafka.Installation;
import io.tidemark.reconciler.Job;
import io.tidemark.reconciler.Reconciler;
import io.tidemark.reconciler.RunSummary;
import io.tidemark.updater.SettingsOptions;
import io.tidemark.wiki.Sites;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "reconcile",
        description = "Reads the side outputs, and emits one repair for each entity that needs one.")
final class ReconcileCommand implements Callable<Integer> {
    @Mixin
    private SettingsOptions settings;

    @Mixin
    private Output output;

    @Option(names = "--drain", description = "Also waits for the reports that are still too young to repair.")
    private boolean drain;

    @Option(names = "--skip-expired", description = "Goes on although side outputs have expired unread.")
    private boolean skipExpired;

    @Override
    public Integer call() throws Exception {
        Settings loaded = settings.load();
        loaded.kafka().servers();
        Shutdown.interruptOnSignal();
        try (Reconciler reconciler =
                new Reconciler(new Installation(loaded, Sites.discover(loaded.wiki())), skipExpired)) {
            RunSummary run = drain ? reconciler.drain() : reconciler.run();
            output.print(run, describe(run));
        }
        return 0;
    }

    private static String describe(RunSummary run) {
        String left = Arrays.stream(Job.State.values())
                .map(state -> run.left(state) + " " + state.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
        return """
                Read     %d records, with %d reports and %d unreadable
                Jobs     %d opened, %d closed
                Emitted  %d repairs
                Left     %s
                """.formatted(
                        run.read(), run.reports(), run.deadLetters(), run.opened(), run.closed(), run.emitted(), left);
    }
}

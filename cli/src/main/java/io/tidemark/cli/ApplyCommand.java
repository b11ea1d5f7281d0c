package io.tidemark.cli;

import io.tidemark.config.Settings;
import io.tidemark.kafka.Installation;
import io.tidemark.store.Applier;
import io.tidemark.updater.SettingsOptions;
import io.tidemark.wiki.Sites;
import java.net.URI;
import java.util.concurrent.Callable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "apply",
        description = "Applies the mutation stream to a SPARQL store, from the position kept in the store.")
final class ApplyCommand implements Callable<Integer> {
    @Mixin
    private SettingsOptions settings;

    @Mixin
    private Output output;

    @Option(names = "--drain", description = "Exits once all that the stream held at the start is applied.")
    private boolean drain;

    @Override
    public Integer call() throws Exception {
        Settings loaded = settings.load();
        loaded.kafka().servers();
        URI store = loaded.sparql().updateEndpoint();
        Logger log = LoggerFactory.getLogger(ApplyCommand.class);
        Shutdown.interruptOnSignal();
        try (Applier applier = new Applier(new Installation(loaded, Sites.identify(loaded.wiki())))) {
            log.info("Applying to {}", store);
            applier.drain();
            if (!drain) {
                log.info("Caught up, at offset {}", applier.summary().offset());
                applier.runUntil(Shutdown::isRequested);
            }
            Applier.Summary done = applier.summary();
            output.print(
                    done,
                    "Applied %d mutations in %d requests, up to offset %d; reported %d problems."
                            .formatted(done.mutations(), done.requests(), done.offset(), done.reports()));
        }
        return 0;
    }
}

package io.tidemark.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The entry point of {@code benchmarks/run}. */
@Command(name = "benchmarks/run", description = "Prints each figure beside its target, and exits 1 if one is missed.")
public final class Benchmarks implements Callable<Integer> {
    private enum Suite {
        EDIT,
        JOB,
        LATENCY,
        FOLD,
        REPAIRS,
        RECONCILES,
        DIFFS,
        BACKLOG,
        BOOTSTRAP,
        FOLLOW,
        SERVE,
        EXPORT,
        MEDIAWIKI,
        COMMANDS,
        SCALE,
        SOAK
    }

    @Parameters(paramLabel = "SUITE", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    private List<Suite> suites = List.of(Suite.values());

    @Option(
            names = "--entities",
            paramLabel = "DIR",
            description = "Real revisions, as ID.REVISION.ttl, instead of generated ones.")
    private @Nullable Path entities;

    @Option(names = "--store", paramLabel = "STORE", description = "One of ${COMPLETION-CANDIDATES}. Default: FUSEKI.")
    private StoreBench.Store store = StoreBench.Store.FUSEKI;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
        System.exit(new CommandLine(new Benchmarks())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        boolean missed = false;
        // This builds the command, if need be.
        Launcher.run("--version");
        for (Suite suite : suites) {
            Path folder = Files.createTempDirectory("tidemark-benchmark");
            try {
                for (Figure figure : run(suite, folder)) {
                    System.out.println(figure);
                    missed |= figure.missed();
                }
            } finally {
                PathUtils.deleteDirectory(folder);
            }
        }
        return missed ? 1 : 0;
    }

    private List<Figure> run(Suite suite, Path folder) throws Exception {
        return switch (suite) {
            case EDIT -> OneEdit.measure(entities);
            case LATENCY -> Latency.measure(folder);
            case FOLD -> Folding.measure(folder);
            case REPAIRS -> RepairFlood.measure(folder);
            case RECONCILES -> Reconciles.measure(folder, store);
            case DIFFS -> Diffs.measure(folder, store);
            case BOOTSTRAP -> Bootstrapping.measure(folder, entities);
            case FOLLOW -> Follow.measure(folder);
            case EXPORT -> Exporting.ofTables(folder);
            case MEDIAWIKI -> Exporting.ofMediaWiki(folder);
            case JOB -> WholeJob.measure(folder, entities);
            case COMMANDS -> Commands.measure(folder);
            case SCALE -> Scale.measure(folder);
            case SOAK -> Soak.measure(folder);
            case SERVE -> Serving.measure(folder);
            case BACKLOG -> BacklogRecovery.measure(folder, store);
        };
    }
}

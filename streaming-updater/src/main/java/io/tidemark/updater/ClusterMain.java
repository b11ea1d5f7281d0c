package io.tidemark.updater;

import io.tidemark.config.CheckpointSettings;
import io.tidemark.config.Secrets;
import io.tidemark.config.Settings;
import io.tidemark.config.SettingsException;
import io.tidemark.kafka.Installation;
import io.tidemark.kafka.ProgressLog;
import io.tidemark.model.TidemarkException;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import picocli.CommandLine;

/** The job jar's entry point. It takes {@code -c FILE} and {@code --set KEY=VALUE}, as {@code tidemark update} does. */
public final class ClusterMain {
    private ClusterMain() {}

    public static void main(String[] arguments) throws Exception {
        Settings settings = settings(arguments);
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
        checkS3(settings.checkpoints(), flink.getConfiguration());
        flink.configure(FlinkOptions.ofJob(settings));
        Installation installation = UpdaterJob.prepare(settings);
        Instant start = settings.updater().start();
        if (flink.getConfiguration()
                .getOptional(StateRecoveryOptions.SAVEPOINT_PATH)
                .isEmpty()) {
            // A checkpoint that high availability remembers takes precedence over this.
            Beginning beginning = beginning(installation);
            Configuration restore = new Configuration();
            SavepointRestoreSettings.toConfiguration(beginning.state(), restore);
            flink.configure(restore);
            start = beginning.start();
        } else if (settings.updater().discardStateAt() != null
                && Beginning.discardsState(settings, ProgressLog.latestOf(installation))) {
            throw new SettingsException(
                    "updater.discard-state-at asks for a start without state, but the job is given a savepoint. Start it without one; under the operator, delete the FlinkDeployment and run helm upgrade. Then run 'tidemark verify --repair'.");
        }
        flink.execute(UpdaterJob.graph(flink, installation, start, UpdaterJob::throughOutbox));
    }

    private static Beginning beginning(Installation installation) throws IOException {
        try (CheckpointStore checkpoints =
                new CheckpointStore(installation.settings().checkpoints())) {
            return Beginning.find(installation, checkpoints, ProgressLog.latestOf(installation));
        }
    }

    /** Flink logs whatever is thrown here, with its causes. */
    private static Settings settings(String[] arguments) {
        try {
            return CommandLine.populateCommand(new SettingsOptions(), arguments).load();
        } catch (CommandLine.ParameterException e) {
            throw new SettingsException(
                    UsageErrors.describe(e, List.of(arguments)) + " The job takes -c FILE and --set KEY=VALUE.");
        } catch (SettingsException e) {
            throw new SettingsException(Secrets.hideStrays(TidemarkException.reason(e), List.of(arguments)));
        }
    }

    /** A cluster that ignored the S3 settings would run with the plugin's own timeout, which for Presto is 5 s. */
    static void checkS3(CheckpointSettings checkpoints, ReadableConfig cluster) {
        if (!checkpoints.inS3()) {
            return;
        }
        SortedMap<String, String> missing = FlinkOptions.ofS3(checkpoints.s3());
        missing.entrySet().removeAll(cluster.toMap().entrySet());
        if (!missing.isEmpty()) {
            throw new SettingsException(
                    "The cluster's configuration lacks " + missing + ", which checkpoints.s3 asks for"
                            + " and a job cannot set. Add the output of 'tidemark flink-config' to Flink's config.yaml.");
        }
    }
}

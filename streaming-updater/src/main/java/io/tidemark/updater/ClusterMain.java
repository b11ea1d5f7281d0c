package io.tidemark.updater;

import io.tidemark.config.CheckpointSettings;
import io.tidemark.config.Settings;
import io.tidemark.config.SettingsException;
import java.util.SortedMap;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import picocli.CommandLine;

/** The job jar's entry point. It takes {@code -c FILE} and {@code --set KEY=VALUE}, as {@code tidemark update} does. */
public final class ClusterMain {
    private ClusterMain() {}

    public static void main(String[] arguments) throws Exception {
        Settings settings =
                CommandLine.populateCommand(new SettingsOptions(), arguments).load();
        StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
        checkS3(settings.checkpoints(), flink.getConfiguration());
        flink.configure(FlinkOptions.ofJob(settings));
        flink.execute(UpdaterJob.graph(flink, UpdaterJob.prepare(settings), UpdaterJob::throughOutbox));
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

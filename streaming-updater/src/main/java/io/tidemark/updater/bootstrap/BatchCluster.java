package io.tidemark.updater.bootstrap;

import io.tidemark.updater.embedded.LocalCluster;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongConsumer;
import org.apache.flink.api.common.BatchShuffleMode;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** Runs batch jobs, one after another, on a Flink cluster inside this process. */
final class BatchCluster implements AutoCloseable {
    /** The counter by which a job tells how far it has got. */
    static final String PROGRESS = "progress";

    private static final Duration REPORT = Duration.ofSeconds(1);

    /** Adds a job's operators. */
    interface Job {
        void build(StreamExecutionEnvironment flink) throws IOException;
    }

    private final Configuration options;
    private final MiniCluster cluster;

    BatchCluster(int parallelism, @Nullable String scratch) throws Exception {
        options = new Configuration()
                .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH)
                // Flink would otherwise put the whole dump on disk between reading and munging it.
                .set(ExecutionOptions.BATCH_SHUFFLE_MODE, BatchShuffleMode.ALL_EXCHANGES_PIPELINED)
                .set(JobManagerOptions.SCHEDULER, JobManagerOptions.SchedulerType.Default)
                .set(CoreOptions.DEFAULT_PARALLELISM, parallelism)
                .set(PipelineOptions.OBJECT_REUSE, true)
                .set(PipelineOptions.AUTO_WATERMARK_INTERVAL, Duration.ZERO)
                .set(RestartStrategyOptions.RESTART_STRATEGY, "none")
                .set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ofMebiBytes(96L * parallelism))
                .set(
                        TaskManagerOptions.NETWORK_MEMORY_MIN,
                        MemorySize.ofMebiBytes(32L + (long) parallelism * parallelism))
                .set(HeartbeatManagerOptions.HEARTBEAT_INTERVAL, REPORT);
        cluster = LocalCluster.of(options, parallelism, 0, scratch);
        cluster.start();
    }

    /** Returns the job's accumulators. */
    Map<String, Object> run(Job job, LongConsumer progress) throws Exception {
        StreamExecutionEnvironment flink = new StreamExecutionEnvironment(options);
        job.build(flink);
        JobID id = cluster.submitJob(flink.getStreamGraph().getJobGraph()).get().getJobID();
        CompletableFuture<JobResult> result = cluster.requestJobResult(id);
        ClassLoader loader = getClass().getClassLoader();
        while (true) {
            try {
                JobResult end = result.get(REPORT.toMillis(), TimeUnit.MILLISECONDS);
                if (!end.isSuccess()) {
                    throw LocalCluster.failure(end);
                }
                Map<String, Object> accumulators =
                        end.toJobExecutionResult(loader).getAllAccumulatorResults();
                progress.accept((Long) accumulators.getOrDefault(PROGRESS, 0L));
                return accumulators;
            } catch (TimeoutException e) {
                progress.accept((Long)
                        org.apache.flink.api.common.accumulators.AccumulatorHelper.deserializeAndUnwrapAccumulators(
                                        cluster.getArchivedExecutionGraph(id)
                                                .get()
                                                .getAccumulatorsSerialized(),
                                        loader)
                                .getOrDefault(PROGRESS, 0L));
            }
        }
    }

    @Override
    public void close() throws Exception {
        cluster.close();
    }
}

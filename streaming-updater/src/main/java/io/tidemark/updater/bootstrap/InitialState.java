package io.tidemark.updater.bootstrap;

import static java.util.Objects.requireNonNull;

import io.tidemark.batch.BatchCluster;
import io.tidemark.config.UpdaterSettings;
import io.tidemark.model.BadInputException;
import io.tidemark.model.EntityId;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.sequencing.EntityState;
import io.tidemark.updater.UpdaterJob;
import io.tidemark.updater.entity.EntityStateFormat;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.state.api.OperatorIdentifier;
import org.apache.flink.state.api.OperatorTransformation;
import org.apache.flink.state.api.SavepointReader;
import org.apache.flink.state.api.SavepointWriter;
import org.apache.flink.state.api.functions.KeyedStateBootstrapFunction;
import org.apache.flink.state.api.functions.KeyedStateReaderFunction;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The jobs that write the updater's first savepoint from lists of revisions, and read it back. */
final class InitialState {

    private static final String REVISIONS = "revisions";
    private static final OperatorIdentifier OPERATOR = OperatorIdentifier.forUid(UpdaterJob.ENTITIES);

    /** How many entities there are, and the sum of their revisions. */
    record Count(long entities, long revisions) {
        static Count of(Map<String, Object> accumulators) {
            return new Count((Long) accumulators.getOrDefault(BatchCluster.PROGRESS, 0L), (Long)
                    accumulators.getOrDefault(REVISIONS, 0L));
        }

        static void add(RuntimeContext task, long revision) {
            task.getLongCounter(BatchCluster.PROGRESS).add(1);
            task.getLongCounter(REVISIONS).add(revision);
        }
    }

    private InitialState() {}

    static void write(StreamExecutionEnvironment flink, List<InputFile> lists, String savepoint) {
        DataStream<Tuple2<Long, Long>> rows = flink.fromData(
                        IntStream.range(0, lists.size()).boxed().toList(), Types.INT)
                .rebalance()
                .flatMap(new Read(lists), Types.TUPLE(Types.LONG, Types.LONG))
                .keyBy(row -> row.f0, Types.LONG)
                .reduce(InitialState::same)
                .map(new Counting());
        SavepointWriter.newSavepoint(flink, new EmbeddedRocksDBStateBackend(), UpdaterSettings.MAX_PARALLELISM)
                .withOperator(
                        OPERATOR,
                        OperatorTransformation.bootstrapWith(rows)
                                .keyBy(row -> row.f0, Types.LONG)
                                .transform(new Write()))
                .write(savepoint);
    }

    private static Tuple2<Long, Long> same(Tuple2<Long, Long> one, Tuple2<Long, Long> other) {
        if (!one.equals(other)) {
            throw new BadInputException(
                    "The input has " + EntityId.ofKey(one.f0) + " at revision " + Math.min(one.f1, other.f1)
                            + " and at " + Math.max(one.f1, other.f1) + ". Pass files that do not overlap.");
        }
        return one;
    }

    /** Flink can report success and write an empty savepoint. */
    static void readBack(StreamExecutionEnvironment flink, String savepoint) throws IOException {
        SavepointReader.read(flink, savepoint, new EmbeddedRocksDBStateBackend())
                .readKeyedState(OPERATOR, new ReadBack(), Types.LONG, Types.LONG)
                .sinkTo(new DiscardingSink<>());
    }

    private static final class Read extends RichFlatMapFunction<Integer, Tuple2<Long, Long>> {
        private final List<InputFile> lists;

        Read(List<InputFile> lists) {
            this.lists = lists;
        }

        @Override
        public void flatMap(Integer index, Collector<Tuple2<Long, Long>> out) {
            RevisionList.read(
                    lists.get(index),
                    bytes -> {},
                    (entity, revision) -> out.collect(Tuple2.of(entity.key(), revision)));
        }
    }

    private static final class Counting extends RichMapFunction<Tuple2<Long, Long>, Tuple2<Long, Long>> {
        @Override
        public Tuple2<Long, Long> map(Tuple2<Long, Long> row) {
            Count.add(getRuntimeContext(), row.f1);
            return row;
        }
    }

    /** Flink runs this on a thread of its own, whose counters it drops and whose failure would leave the job waiting. */
    private static final class Write extends KeyedStateBootstrapFunction<Long, Tuple2<Long, Long>> {
        private transient @Nullable ValueState<EntityState> state;
        private boolean failed;

        @Override
        public void open(OpenContext context) {
            state = getRuntimeContext().getState(EntityStateFormat.descriptor());
        }

        @Override
        public void processElement(
                Tuple2<Long, Long> row, KeyedStateBootstrapFunction<Long, Tuple2<Long, Long>>.Context context) {
            try {
                if (!failed) {
                    requireNonNull(state).update(new EntityState(EntityState.Status.LIVE, row.f1, 0, row.f1));
                }
            } catch (IOException | RuntimeException e) {
                failed = true;
                LoggerFactory.getLogger(InitialState.class)
                        .error("Cannot write the state: {}", TidemarkException.reason(e));
            }
        }
    }

    private static final class ReadBack extends KeyedStateReaderFunction<Long, Long> {
        private transient @Nullable ValueState<EntityState> state;

        @Override
        public void open(OpenContext context) {
            state = getRuntimeContext().getState(EntityStateFormat.descriptor());
        }

        @Override
        public void readKey(Long key, KeyedStateReaderFunction.Context context, Collector<Long> out)
                throws IOException {
            Count.add(getRuntimeContext(), requireNonNull(state).value().published());
        }
    }
}

package io.tidemark.updater.embedded;

import io.tidemark.config.CheckpointSettings;
import io.tidemark.model.TidemarkException;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.IncrementalKeyedStateHandle;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The checkpoints under {@code checkpoints.dir}, as {@code RUN/chk-N}. Each run's folder is its Flink job id, which
 * counts up, so the newest checkpoint is found without any clock.
 */
final class CheckpointStore implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CheckpointStore.class);
    private static final Pattern RUN = Pattern.compile("0{16}([0-7][0-9a-f]{15})");
    private static final Pattern CHECKPOINT = Pattern.compile("chk-(\\d{1,18})");

    private final Path root;
    private final FileSystem files;
    private final List<Path> runs;
    private final @Nullable FileChannel lock;

    /** Checks that the place can be written, and locks it if it is a folder. */
    CheckpointStore(CheckpointSettings settings) {
        root = new Path(settings.location());
        if (settings.inS3()) {
            S3Plugins.install(settings.s3());
        }
        try {
            files = root.getFileSystem();
            files.mkdirs(root);
            try (FSDataOutputStream probe = files.create(new Path(root, "writable"), FileSystem.WriteMode.OVERWRITE)) {
                probe.write('\n');
            }
            runs = newestFirst(root, RUN, 16);
            lock = settings.inS3() ? null : lock(java.nio.file.Path.of(root.getPath(), "lock"));
        } catch (TidemarkException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            throw unusable(e);
        }
    }

    private static FileChannel lock(java.nio.file.Path file) throws IOException {
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (channel.tryLock() == null) {
            channel.close();
            throw new TidemarkException("Another updater is using " + file.getParent() + ". Stop it first.");
        }
        return channel;
    }

    JobID nextRun() {
        return new JobID(0, runs.isEmpty() ? 1 : number(runs.get(0), RUN, 16) + 1);
    }

    /** The newest checkpoint that is whole. One that a crash or a failed upload left behind is passed over. */
    Optional<String> newest() {
        try {
            for (Path run : runs) {
                for (Path checkpoint : newestFirst(run, CHECKPOINT, 10)) {
                    if (isWhole(checkpoint)) {
                        return Optional.of(checkpoint.toString());
                    }
                }
            }
            return Optional.empty();
        } catch (IOException | RuntimeException e) {
            throw unusable(e);
        }
    }

    private boolean isWhole(Path checkpoint) throws IOException {
        Path metadata = new Path(checkpoint, "_metadata");
        if (!files.exists(metadata)) {
            return false;
        }
        byte[] bytes;
        try (InputStream in = files.open(metadata)) {
            bytes = in.readAllBytes();
        }
        List<Path> needed;
        try {
            needed = Checkpoints.loadCheckpointMetadata(
                            new DataInputStream(new ByteArrayInputStream(bytes)),
                            getClass().getClassLoader(),
                            checkpoint.toString())
                    .getOperatorStates()
                    .stream()
                    .flatMap(operator -> operator.getStates().stream())
                    .flatMap(CheckpointStore::handles)
                    .filter(FileStateHandle.class::isInstance)
                    .map(handle -> ((FileStateHandle) handle).getFilePath())
                    .toList();
        } catch (IOException e) {
            // Flink's word for having failed to reach the checkpoint's folder, which says nothing against the
            // checkpoint.
            if (String.valueOf(e.getMessage()).contains("external pointer")) {
                throw e;
            }
            LOG.warn("Passing over {}, whose metadata is damaged: {}", checkpoint, TidemarkException.reason(e));
            return false;
        }
        for (Path file : needed) {
            if (!files.exists(file)) {
                LOG.warn("Passing over {}, which lacks {}", checkpoint, file);
                return false;
            }
        }
        return true;
    }

    private static Stream<StreamStateHandle> handles(OperatorSubtaskState subtask) {
        List<StreamStateHandle> handles = new ArrayList<>();
        subtask.getManagedOperatorState().forEach(state -> handles.add(state.getDelegateStateHandle()));
        subtask.getManagedKeyedState().forEach(state -> {
            if (state instanceof IncrementalRemoteKeyedStateHandle rocks) {
                handles.add(rocks.getMetaDataStateHandle());
                Stream.concat(rocks.getSharedState().stream(), rocks.getPrivateState().stream())
                        .map(IncrementalKeyedStateHandle.HandleAndLocalPath::getHandle)
                        .forEach(handles::add);
            }
        });
        return handles.stream();
    }

    private List<Path> newestFirst(Path folder, Pattern name, int radix) throws IOException {
        return Stream.ofNullable(files.listStatus(folder))
                .flatMap(Arrays::stream)
                .map(FileStatus::getPath)
                .filter(path -> name.matcher(path.getName()).matches())
                .sorted(Comparator.comparingLong(path -> -number(path, name, radix)))
                .toList();
    }

    private static long number(Path path, Pattern name, int radix) {
        return Long.parseLong(name.matcher(path.getName()).replaceFirst("$1"), radix);
    }

    private TidemarkException unusable(Exception failure) {
        return new TidemarkException(
                "Cannot use " + root + " for checkpoints: " + TidemarkException.reason(failure)
                        + ". Check checkpoints.dir"
                        + ("s3".equals(root.toUri().getScheme()) ? " and checkpoints.s3." : "."),
                failure);
    }

    @Override
    public void close() throws IOException {
        if (lock != null) {
            lock.close();
        }
    }
}

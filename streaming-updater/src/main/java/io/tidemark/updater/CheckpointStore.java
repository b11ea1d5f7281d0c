package io.tidemark.updater;

import io.tidemark.config.CheckpointSettings;
import io.tidemark.model.TidemarkException;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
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
 * The checkpoints under {@code checkpoints.dir}, as {@code RUN/chk-N}, and the savepoints in its folder {@code savepoints}.
 * Each run's folder is its Flink job id. Those of embedded runs count up, so the newest is found without any clock; a
 * cluster's are random, and then the files' times decide.
 */
public final class CheckpointStore implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CheckpointStore.class);
    private static final String SAVEPOINTS = "savepoints";
    private static final String METADATA = "_metadata";
    private static final Pattern RUN = Pattern.compile("[0-9a-f]{32}|" + SAVEPOINTS);
    private static final Pattern COUNTED_RUN = Pattern.compile("0{16}[0-7][0-9a-f]{15}");
    private static final Pattern CHECKPOINT = Pattern.compile("chk-\\d{1,18}|savepoint-.+");

    /** A checkpoint or a savepoint. */
    public record Saved(String path, Instant written) {
        boolean isSavepoint() {
            return new Path(path).getParent().getName().equals(SAVEPOINTS);
        }
    }

    private final Path root;
    private final FileSystem files;
    private @Nullable FileChannel lock;

    /** For S3, Flink's file system must have been set up. */
    public CheckpointStore(CheckpointSettings settings) {
        root = new Path(settings.location());
        try {
            files = root.getFileSystem();
        } catch (IOException | RuntimeException e) {
            throw unusable(e);
        }
    }

    /** Checks that the place can be written, and locks it if it is a folder. */
    public void occupy() {
        try {
            files.mkdirs(root);
            try (FSDataOutputStream probe = files.create(new Path(root, "writable"), FileSystem.WriteMode.OVERWRITE)) {
                probe.write('\n');
            }
            lock = files.isDistributedFS() ? null : lock(java.nio.file.Path.of(root.getPath(), "lock"));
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

    public JobID nextRun() {
        try {
            return new JobID(
                    0,
                    1
                            + children(root, COUNTED_RUN).stream()
                                    .mapToLong(run ->
                                            JobID.fromHexString(run.getName()).getUpperPart())
                                    .max()
                                    .orElse(0));
        } catch (IOException | RuntimeException e) {
            throw unusable(e);
        }
    }

    /** The newest that is whole. One that a crash or a failed upload left behind is passed over. */
    public Optional<Saved> newest() {
        try {
            List<Saved> candidates = new ArrayList<>();
            boolean hasCounted = false;
            for (Path run : children(root, RUN)) {
                boolean counted = COUNTED_RUN.matcher(run.getName()).matches();
                for (Path checkpoint : counted && hasCounted ? List.<Path>of() : children(run, CHECKPOINT)) {
                    if (isWhole(checkpoint)) {
                        candidates.add(new Saved(
                                checkpoint.toString(),
                                Instant.ofEpochMilli(files.getFileStatus(new Path(checkpoint, METADATA))
                                        .getModificationTime())));
                        hasCounted |= counted;
                        if (!run.getName().equals(SAVEPOINTS)) {
                            break;
                        }
                    }
                }
            }
            // S3 keeps whole seconds, and a job that stops writes its savepoint last.
            return candidates.stream().max(Comparator.comparing(Saved::written).thenComparing(Saved::isSavepoint));
        } catch (IOException | RuntimeException e) {
            throw unusable(e);
        }
    }

    private boolean isWhole(Path checkpoint) throws IOException {
        Path metadata = new Path(checkpoint, METADATA);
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

    /** Those with the highest numbers come first. */
    private List<Path> children(Path folder, Pattern name) throws IOException {
        FileStatus[] listed;
        try {
            listed = files.listStatus(folder);
        } catch (FileNotFoundException e) {
            return List.of();
        }
        return Stream.ofNullable(listed)
                .flatMap(Arrays::stream)
                .map(FileStatus::getPath)
                .filter(path -> name.matcher(path.getName()).matches())
                .sorted(Comparator.comparingInt((Path path) -> path.getName().length())
                        .thenComparing(Path::getName)
                        .reversed())
                .toList();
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

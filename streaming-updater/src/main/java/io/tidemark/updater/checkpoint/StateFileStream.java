package io.tidemark.updater.checkpoint;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.apache.flink.core.fs.EntropyInjector;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.OutputStreamAndPath;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.state.CheckpointStateOutputStream;
import org.apache.flink.runtime.state.StateUtil;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;
import org.apache.flink.runtime.state.filesystem.RelativeFileStateHandle;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gathers one {@link StateFile}, and then stores it in a single attempt.
 *
 * <p>Flink's own stream tries ten names in a row whatever the failure, and cannot be closed meanwhile. So a stalled store holds it for ten times
 * what the timeout and the retries allow.
 */
final class StateFileStream extends CheckpointStateOutputStream {
    private static final Logger LOG = LoggerFactory.getLogger(StateFileStream.class);
    private static final int IN_MEMORY = 4 << 20;

    private final Path folder;
    private final boolean movable;
    private final int inlineLimit;
    private final CRC32C checksum = new CRC32C();
    private final DeferredFileOutputStream gathered;
    private final OutputStream out;
    private long size;
    private volatile boolean closed;

    /**
     * Prepares a file in a folder.
     *
     * @param movable whether it lies beside the metadata, which may then name it without the folder
     * @param inlineLimit state up to this size goes into the metadata
     */
    StateFileStream(Path folder, boolean movable, int inlineLimit, File scratch) {
        this.folder = folder;
        this.movable = movable;
        this.inlineLimit = inlineLimit;
        gathered = DeferredFileOutputStream.builder()
                .setThreshold(IN_MEMORY)
                .setDirectory(scratch)
                .setPrefix("state-")
                .get();
        out = new BufferedOutputStream(new CheckedOutputStream(gathered, checksum));
    }

    @Override
    public void write(int oneByte) throws IOException {
        checkOpen();
        out.write(oneByte);
        size++;
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        checkOpen();
        out.write(bytes, from, length);
        size += length;
    }

    @Override
    public long getPos() {
        return size;
    }

    @Override
    public void flush() {}

    @Override
    public void sync() {}

    @Override
    public @Nullable StreamStateHandle closeAndGetHandle() throws IOException {
        try {
            checkOpen();
            out.close();
            Path file = new Path(folder, StateFile.newName(checksum.getValue()));
            if (size > inlineLimit) {
                return store(file);
            }
            return size == 0 ? null : new ByteStreamStateHandle(file.toString(), gathered.getData());
        } catch (IOException | RuntimeException e) {
            if (!closed) {
                ChecksummedStorage.logFailure(folder, e);
            }
            throw e;
        } finally {
            close();
        }
    }

    private StreamStateHandle store(Path wanted) throws IOException {
        FileSystem files = wanted.getFileSystem();
        OutputStreamAndPath created =
                EntropyInjector.createEntropyAware(files, wanted, FileSystem.WriteMode.NO_OVERWRITE);
        FileStateHandle file = movable && !EntropyInjector.isEntropyInjecting(files, folder)
                ? new RelativeFileStateHandle(created.path(), wanted.getName(), size)
                : new FileStateHandle(created.path(), size);
        try {
            try (FSDataOutputStream target = created.stream()) {
                gathered.writeTo(target);
                target.sync();
            }
            checkOpen();
            return file;
        } catch (IOException | RuntimeException e) {
            StateUtil.discardStateObjectQuietly(file);
            throw e;
        }
    }

    private void checkOpen() throws IOException {
        if (closed) {
            throw new IOException("The checkpoint was given up");
        }
    }

    /** Another thread calls this to give the checkpoint up, and must not wait for the store. */
    @Override
    public void close() {
        closed = true;
        try {
            gathered.close();
        } catch (IOException e) {
            LOG.debug("Cannot close a scratch file", e);
        }
        FileUtils.deleteQuietly(gathered.getFile());
    }
}

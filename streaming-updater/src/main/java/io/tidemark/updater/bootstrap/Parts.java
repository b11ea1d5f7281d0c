package io.tidemark.updater.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.jspecify.annotations.Nullable;

/** One subtask's series of gzipped files, each of which ends after a whole line. */
final class Parts implements Closeable {
    private static final long PART_BYTES = 1L << 30;
    private static final int BUFFER = 1 << 16;

    private final String pattern;

    private @Nullable OutputStream out;
    private int number;
    private long bytes;

    /** The files are called {@code STEM-NUMBER.EXTENSION.gz}. */
    Parts(String stem, String extension) {
        this.pattern = stem.replace("%", "%%") + "-%04d." + extension + ".gz";
    }

    void write(String line) throws IOException {
        if (out == null) {
            Path file = new Path(pattern.formatted(number++));
            out = new BufferedOutputStream(
                    new QuickGzip(file.getFileSystem().create(file, FileSystem.WriteMode.NO_OVERWRITE)), BUFFER);
            bytes = 0;
        }
        byte[] encoded = line.getBytes(UTF_8);
        out.write(encoded);
        bytes += encoded.length;
        if (bytes >= PART_BYTES) {
            close();
        }
    }

    @Override
    public void close() throws IOException {
        OutputStream open = out;
        out = null;
        if (open != null) {
            open.close();
        }
    }

    /** Even at its quickest, compressing takes as long as parsing and munging. */
    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream file) throws IOException {
            super(file, BUFFER);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}

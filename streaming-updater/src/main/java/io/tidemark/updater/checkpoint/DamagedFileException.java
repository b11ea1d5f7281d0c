package io.tidemark.updater.checkpoint;

import java.io.IOException;
import org.apache.flink.core.fs.Path;

/** A checkpoint's file is missing or is not as it was written, so reading it again will not help. */
public final class DamagedFileException extends IOException {
    DamagedFileException(Path file, String fault) {
        super(file + " " + fault);
    }
}

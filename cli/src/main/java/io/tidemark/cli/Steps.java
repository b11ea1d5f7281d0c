package io.tidemark.cli;

import org.jspecify.annotations.Nullable;

/** A progress bar for each step of some work, one after another. */
final class Steps implements AutoCloseable {
    private String step = "";
    private @Nullable ProgressLine line;

    /** A total of 0 is unknown. */
    synchronized void show(String name, long done, long total) {
        if (line == null || !name.equals(step)) {
            close();
            step = name;
            line = new ProgressLine(name);
        }
        line.show(done, total == 0 ? -1 : total);
    }

    @Override
    public synchronized void close() {
        if (line != null) {
            line.close();
        }
    }
}

package io.tidemark.cli;

import java.time.Duration;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar on standard error: redrawn in place on a terminal, and as an occasional line in a log. */
final class ProgressLine implements AutoCloseable {
    private static final int LOG_INTERVAL_MILLIS = 30_000;
    private static final int LOG_WIDTH = 100;

    private final ProgressBarBuilder builder;
    private @Nullable ProgressBar bar;
    private String logged = "";

    @SuppressWarnings("SystemConsoleNull") // On Java 17 this is the test for a terminal.
    ProgressLine(String task) {
        builder = new ProgressBarBuilder().setTaskName(task).setStyle(ProgressBarStyle.ASCII);
        if (System.console() == null) {
            builder.setUpdateIntervalMillis(LOG_INTERVAL_MILLIS)
                    .setConsumer(new DelegatingProgressBarConsumer(this::log, LOG_WIDTH));
        }
    }

    private void log(String line) {
        if (!line.equals(logged)) {
            System.err.println(line.stripTrailing());
        }
        logged = line;
    }

    void show(long done, long total) {
        if (bar == null) {
            bar = builder.setInitialMax(total).startsFrom(done, Duration.ZERO).build();
        }
        bar.maxHint(total).stepTo(done);
    }

    @Override
    public void close() {
        if (bar != null) {
            bar.close();
        }
    }
}

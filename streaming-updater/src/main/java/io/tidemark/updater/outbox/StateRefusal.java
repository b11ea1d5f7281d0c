package io.tidemark.updater.outbox;

import io.tidemark.model.TidemarkException;
import io.tidemark.model.report.Progress;
import org.jspecify.annotations.Nullable;

/** The job cannot go on from the state that it has, and could start without it. */
public final class StateRefusal extends TidemarkException {
    private final long marker;

    StateRefusal(String message, @Nullable Progress kafka) {
        super(message);
        this.marker = kafka == null ? 0 : kafka.number();
    }

    /** The value for {@code updater.discard-state-at}. */
    public long marker() {
        return marker;
    }
}

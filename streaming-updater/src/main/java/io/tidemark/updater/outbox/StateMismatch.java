package io.tidemark.updater.outbox;

import io.tidemark.model.TidemarkException;

/** The settings are not those of the job's state. That is more often a mistake than not, so a person must decide. */
public final class StateMismatch extends TidemarkException {
    StateMismatch(String message) {
        super(message);
    }
}

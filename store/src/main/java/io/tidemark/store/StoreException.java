package io.tidemark.store;

import io.tidemark.model.TidemarkException;

/** A request that the store did not carry out, or may not have. */
public final class StoreException extends TidemarkException {
    private final boolean passing;

    StoreException(String message, boolean passing) {
        super(message);
        this.passing = passing;
    }

    /** Whether the same request may work later. */
    boolean isPassing() {
        return passing;
    }
}

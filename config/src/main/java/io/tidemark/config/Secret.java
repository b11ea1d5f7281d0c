package io.tidemark.config;

import java.io.Serializable;

/** A value that must not be printed. */
public final class Secret implements Serializable {
    static final String HIDDEN = "[hidden]";

    private final String value;

    public Secret(String value) {
        this.value = value;
    }

    public String reveal() {
        return value;
    }

    @Override
    public String toString() {
        return HIDDEN;
    }
}

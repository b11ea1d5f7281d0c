package io.tidemark.config;

import java.io.Serializable;

/** A number of bytes. */
public record Size(long bytes) implements Serializable, Comparable<Size> {
    @Override
    public int compareTo(Size other) {
        return Long.compare(bytes, other.bytes);
    }
}

package io.tidemark.exporter.ledger;

import io.tidemark.exporter.content.RowKey;
import java.io.Serializable;

/** How many revisions, and the sum of their ids, which tells one lost and another doubled from none of either. */
public record Count(long revisions, long idSum) implements Serializable {
    public static final Count NONE = new Count(0, 0);

    public Count and(RowKey key) {
        return new Count(revisions + 1, idSum + key.revision());
    }

    public Count plus(Count other) {
        return new Count(revisions + other.revisions, idSum + other.idSum);
    }
}

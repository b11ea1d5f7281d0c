package io.tidemark.store;

import io.tidemark.model.EntityId;
import io.tidemark.model.mutation.Mutation;
import io.tidemark.model.mutation.Operation;
import io.tidemark.rdf.Triple;
import java.util.LinkedHashSet;
import java.util.Set;

/** All of one entity's changes in a batch, as one: either a patch on what the store has, or its whole new content. */
final class Fold {
    private final EntityId entity;
    private final Set<Triple> lost = new LinkedHashSet<>();
    private final Set<Triple> gained = new LinkedHashSet<>();
    private long version;
    private boolean whole;
    private boolean mayBeStored;

    /** Starts from the revision that the store has: 0 if none, and -1 if it is unclear. */
    Fold(EntityId entity, long stored) {
        this.entity = entity;
        this.version = stored;
        this.mayBeStored = stored != 0;
    }

    /** Returns false for a diff that fits neither before nor after what is there, and leaves that one out. */
    boolean add(Change change) {
        Mutation mutation = change.mutation();
        if (mutation.operation() != Operation.DIFF) {
            whole = true;
            // Only an import may trust a missing version; the others are how stray triples are mended.
            mayBeStored |= mutation.operation() != Operation.IMPORT;
            lost.clear();
            gained.clear();
        } else if (version <= 0 || version != change.base()) {
            return version >= mutation.revision();
        }
        change.lost().forEach(gained::remove);
        if (!whole) {
            lost.addAll(change.lost());
        }
        if (mutation.operation() == Operation.DELETE) {
            version = 0;
        } else {
            gained.addAll(change.gained());
            version = mutation.revision();
        }
        return true;
    }

    EntityId entity() {
        return entity;
    }

    long version() {
        return version;
    }

    /** Whether {@link #gained} is all of the entity, and must be compared with what the store has. */
    boolean replacesStored() {
        return whole && mayBeStored;
    }

    /** To be removed before {@link #gained} is inserted. */
    Set<Triple> lost() {
        return lost;
    }

    Set<Triple> gained() {
        return gained;
    }
}

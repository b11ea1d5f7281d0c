package io.tidemark.store.verify;

import io.tidemark.model.EntityId;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How the store is wrong about an entity.
 *
 * @param wiki the wiki's revision; 0 if it has no such entity
 * @param store the store's; 0 if it has none, and -1 if it has several
 * @param detail for content, the triples that differ
 */
public record Difference(EntityId entity, Kind kind, long wiki, long store, String detail) {
    /** The entities that are known to be wrong. */
    public static List<EntityId> repairable(List<Difference> differences) {
        return differences.stream()
                .filter(each -> each.kind() != Kind.UNCHECKED)
                .map(Difference::entity)
                .toList();
    }

    /** The entities that the wiki no longer has. */
    public static Set<EntityId> gone(List<Difference> differences) {
        return differences.stream()
                .filter(each -> each.kind() == Kind.DELETED)
                .map(Difference::entity)
                .collect(Collectors.toSet());
    }

    /** The ways of differing. */
    public enum Kind {
        MISSING,
        STALE,
        /** In the store, though the wiki has deleted it. */
        DELETED,
        /** The same revision, with other triples. */
        CONTENT,
        /** The wiki would not give its Turtle, so nothing is known. */
        UNCHECKED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}

package io.tidemark.wiki;

import io.tidemark.model.EntityId;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * What the wiki said of some entities at one moment. Deleted, suppressed and unknown ones have no page.
 *
 * @param clock the wiki's own time, no later than the reading
 */
public record Lookup(Instant clock, Map<EntityId, Page> pages) {
    public Optional<Page> page(EntityId entity) {
        return Optional.ofNullable(pages.get(entity));
    }
}

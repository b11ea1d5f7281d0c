package io.tidemark.wiki;

import io.tidemark.model.EntityId;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * One page of a list of a namespace's entities. That it leaves an entity out says nothing of that entity.
 *
 * @param next the title at which the list goes on
 */
public record Listing(Map<EntityId, Page> pages, Optional<String> next) {
    public Map<EntityId, Long> revisions() {
        Map<EntityId, Long> revisions = new TreeMap<>();
        pages.forEach((entity, page) -> revisions.put(entity, page.revision()));
        return revisions;
    }
}

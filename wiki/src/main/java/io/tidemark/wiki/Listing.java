package io.tidemark.wiki;

import io.tidemark.model.EntityId;
import java.util.Map;
import java.util.Optional;

/**
 * One page of a list of a namespace's entities.
 *
 * @param revisions the latest of each
 * @param next the title at which the list goes on
 */
public record Listing(Map<EntityId, Long> revisions, Optional<String> next) {}

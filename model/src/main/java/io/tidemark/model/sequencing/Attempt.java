package io.tidemark.model.sequencing;

import io.tidemark.model.EntityId;
import io.tidemark.model.mutation.Operation;

/**
 * One try at publishing an entity.
 *
 * @param base the revision last published, which a diff starts from
 * @param target the revision to publish
 * @param failures how many tries before this one have failed in a row
 */
public record Attempt(EntityId entity, Operation operation, long base, long target, Work work, int failures) {}

package io.tidemark.rdf;

import io.tidemark.model.BadInputException;
import io.tidemark.model.EntityId;

/**
 * The Turtle that a wiki served for one revision.
 *
 * @param source where it came from, for error messages
 */
@SuppressWarnings("ArrayRecordComponent") // Documents can be megabytes; they are neither copied nor compared.
public record Revision(EntityId entity, long number, byte[] turtle, String source) {

    public EntityGraph munge(Munger munger) {
        try {
            return munger.munge(entity, turtle).expecting(number);
        } catch (BadInputException e) {
            throw new BadInputException(source + ": " + e.getMessage(), e);
        }
    }
}

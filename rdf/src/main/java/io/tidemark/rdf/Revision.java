package io.tidemark.rdf;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.model.BadInputException;
import io.tidemark.model.EntityId;
import java.time.Instant;

/**
 * The Turtle that a wiki served for one revision.
 *
 * @param source where it came from, for error messages
 */
@SuppressWarnings("ArrayRecordComponent") // Documents can be megabytes; they are neither copied nor compared.
public record Revision(EntityId entity, long number, byte[] turtle, String source) {

    /** What a wiki would serve for a redirect, were its target not deleted. */
    public static Revision redirect(WikiUris uris, EntityId entity, long number, Instant modified, EntityId target) {
        String data = "data:" + entity;
        String turtle = "@prefix data: <" + uris.conceptUri() + "data/> .\n"
                + new Triple(data, Vocabulary.ABOUT, uris.entity(entity)).line()
                + new Triple(data, Vocabulary.VERSION, Terms.integer(number)).line()
                + new Triple(data, Vocabulary.DATE_MODIFIED, Terms.dateTime(modified)).line()
                + new Triple(uris.entity(entity), Vocabulary.SAME_AS, uris.entity(target)).line();
        return new Revision(entity, number, turtle.getBytes(UTF_8), "the redirect " + entity);
    }

    public EntityGraph munge(Munger munger) {
        try {
            return munger.munge(entity, turtle).expecting(number);
        } catch (BadInputException e) {
            throw new BadInputException(source + ": " + e.getMessage(), e);
        }
    }
}

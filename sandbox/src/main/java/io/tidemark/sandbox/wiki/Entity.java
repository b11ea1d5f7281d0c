package io.tidemark.sandbox.wiki;

import io.tidemark.model.EntityId;
import java.util.List;
import java.util.UUID;

/**
 * The content of one revision.
 *
 * @param terms labels, descriptions and aliases; a lexeme's labels are its lemmas, aliases forms and descriptions senses
 */
public record Entity(EntityId id, List<Term> terms, List<Statement> statements, List<Sitelink> sitelinks) {
    /** The kinds of term. */
    public enum TermKind {
        LABEL,
        DESCRIPTION,
        ALIAS
    }

    /** A text in a language. */
    public record Term(TermKind kind, String language, String text) {}

    /** The types of value, and the two ways of having none. */
    public enum ValueKind {
        ITEM,
        STRING,
        EXTERNAL_ID,
        URL,
        TIME,
        QUANTITY,
        COORDINATE,
        UNKNOWN,
        NONE
    }

    /** A property and its value. */
    public record Snak(int property, ValueKind kind, String value) {}

    /** The ranks of a statement, from worst to best. */
    public enum Rank {
        DEPRECATED,
        NORMAL,
        PREFERRED
    }

    /** A claim with its rank and sources. */
    public record Statement(UUID id, Snak main, Rank rank, List<Snak> qualifiers, List<List<Snak>> references) {}

    /** A page about the entity on a sister site. */
    public record Sitelink(String language, String title, boolean badge) {}

    public static Entity empty(EntityId id) {
        return new Entity(id, List.of(), List.of(), List.of());
    }

    public Entity withTerms(List<Term> newTerms) {
        return new Entity(id, List.copyOf(newTerms), statements, sitelinks);
    }

    public Entity withStatements(List<Statement> newStatements) {
        return new Entity(id, terms, List.copyOf(newStatements), sitelinks);
    }

    public Entity withSitelinks(List<Sitelink> newSitelinks) {
        return new Entity(id, terms, statements, List.copyOf(newSitelinks));
    }
}

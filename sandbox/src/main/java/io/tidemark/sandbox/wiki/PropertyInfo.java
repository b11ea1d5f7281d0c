package io.tidemark.sandbox.wiki;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What a wiki knows of its properties now. It renders every revision with that, however old.
 *
 * @param patterns by property, the canonical URI pattern that was set on it
 * @param deleted the properties whose pages are gone, so that their datatype is unknown
 */
record PropertyInfo(Map<Integer, String> patterns, Set<Integer> deleted) {
    static final PropertyInfo DEFAULT = new PropertyInfo(Map.of(), Set.of());

    /** The property with which other properties state their pattern. */
    static final int CANONICAL_URI = 1921;

    /** An external id's IRI. */
    Optional<String> normalized(Entity.Snak snak) {
        return snak.kind() != Entity.ValueKind.EXTERNAL_ID || deleted.contains(snak.property())
                ? Optional.empty()
                : Optional.of(patterns.getOrDefault(snak.property(), "https://authority.example/id/$1")
                        .replace("$1", snak.value()));
    }

    /** The same after a property's page has come to hold this, or was deleted. */
    PropertyInfo with(int property, Optional<Entity> page) {
        Map<Integer, String> newPatterns = new HashMap<>(patterns);
        Set<Integer> newDeleted = new HashSet<>(deleted);
        newPatterns.remove(property);
        newDeleted.add(property);
        page.ifPresent(content -> {
            newDeleted.remove(property);
            content.statements().stream()
                    .map(Entity.Statement::main)
                    .filter(snak -> snak.property() == CANONICAL_URI && snak.kind() == Entity.ValueKind.STRING)
                    .forEach(snak -> newPatterns.put(property, snak.value()));
        });
        return new PropertyInfo(newPatterns, newDeleted);
    }
}

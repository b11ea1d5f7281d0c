package io.tidemark.rdf;

import io.tidemark.model.BadInputException;
import java.util.BitSet;
import java.util.Optional;

/**
 * Diffs two revisions while parsing only what differs.
 *
 * <p>Equal triples share a bucket of the {@link Outline}. So a bucket that is written identically in both revisions
 * holds the same triples in both and none that stands anywhere else, and leaving it out changes no difference.
 */
public final class Differ {
    private final Munger munger;

    public Differ(Munger munger) {
        this.munger = munger;
    }

    /** Throws {@link BadInputException}, naming the source, if either is not the revision that it claims to be. */
    public Delta diff(Revision before, Revision after) {
        return diffExcerpts(before, after).orElseGet(() -> Delta.between(before.munge(munger), after.munge(munger)));
    }

    /** The fast path. It gives nothing for Turtle that is unusual or wrong, which the plain path handles or names. */
    Optional<Delta> diffExcerpts(Revision before, Revision after) {
        Outline old = Outline.of(before.turtle(), before.entity()).orElse(null);
        Outline current = Outline.of(after.turtle(), after.entity()).orElse(null);
        if (old == null || current == null || !old.header().equals(current.header())) {
            return Optional.empty();
        }
        BitSet inOld = new BitSet();
        BitSet inCurrent = new BitSet();
        Outline.markDifferences(old, inOld, current, inCurrent);
        try {
            return PlainParser.prefixes(current.header())
                    .map(known -> Delta.between(
                            munger.munge(before.entity(), old.excerpt(inOld), known)
                                    .expecting(before.number()),
                            munger.munge(after.entity(), current.excerpt(inCurrent), known)
                                    .expecting(after.number())));
        } catch (BadInputException e) {
            return Optional.empty();
        }
    }
}

package io.tidemark.rdf;

import io.tidemark.model.BadInputException;
import java.util.BitSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Diffs two revisions while parsing only what differs.
 *
 * <p>Equal triples share a bucket of the {@link Outline}. So a bucket that is written identically in both revisions
 * holds the same triples in both and none that stands anywhere else, and leaving it out changes no difference.
 */
public final class Differ {
    private final Munger munger;

    /** The hashes of the predicates that subgraph rules look at; null if that may be any. */
    private final int @Nullable [] watched;

    /** Two revisions' difference, and for each at least those of its triples that subgraph rules look at. */
    public record Comparison(Delta delta, Set<Triple> before, Set<Triple> after) {
        static Comparison of(EntityGraph before, EntityGraph after) {
            return new Comparison(Delta.between(before, after), before.triples(), after.triples());
        }
    }

    public Differ(Munger munger, Partition partition) {
        this.munger = munger;
        this.watched = partition
                .predicates()
                .map(terms -> terms.stream().mapToInt(PlainScan::hashOfIri).toArray())
                .orElse(null);
    }

    /** Throws {@link BadInputException}, naming the source, if either is not the revision that it claims to be. */
    public Comparison compare(Revision before, Revision after) {
        return compareExcerpts(before, after).orElseGet(() -> Comparison.of(before.munge(munger), after.munge(munger)));
    }

    /** The fast path. It gives nothing for Turtle that is unusual or wrong, which the plain path handles or names. */
    Optional<Comparison> compareExcerpts(Revision before, Revision after) {
        if (watched == null) {
            return Optional.empty();
        }
        Outline old = Outline.of(before.turtle(), before.entity(), watched).orElse(null);
        Outline current = Outline.of(after.turtle(), after.entity(), watched).orElse(null);
        if (old == null || current == null || !old.header().equals(current.header())) {
            return Optional.empty();
        }
        BitSet inOld = new BitSet();
        BitSet inCurrent = new BitSet();
        Outline.markDifferences(old, inOld, current, inCurrent);
        try {
            return PlainParser.prefixes(current.header())
                    .map(known -> Comparison.of(
                            munger.munge(before.entity(), old.excerpt(inOld), known)
                                    .expecting(before.number()),
                            munger.munge(after.entity(), current.excerpt(inCurrent), known)
                                    .expecting(after.number())));
        } catch (BadInputException e) {
            return Optional.empty();
        }
    }
}

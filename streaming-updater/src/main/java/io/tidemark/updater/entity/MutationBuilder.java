package io.tidemark.updater.entity;

import io.tidemark.model.BadInputException;
import io.tidemark.model.EntityId;
import io.tidemark.model.mutation.Mutation;
import io.tidemark.model.mutation.Operation;
import io.tidemark.model.mutation.Part;
import io.tidemark.model.sequencing.Work;
import io.tidemark.rdf.Delta;
import io.tidemark.rdf.Differ;
import io.tidemark.rdf.Munger;
import io.tidemark.rdf.MutationParts;
import io.tidemark.rdf.Revision;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns fetched revisions into the mutation that an attempt is for. */
public final class MutationBuilder {
    private final Munger munger;
    private final Differ differ;

    public MutationBuilder(Munger munger) {
        this.munger = munger;
        this.differ = new Differ(munger);
    }

    /**
     * A diff whose base is missing or unusable becomes a reconcile.
     *
     * @throws BadInputException if the target is not the Turtle of the revision asked for
     */
    public Mutation build(Operation wanted, @Nullable Revision base, Revision target, Work work) {
        if (wanted == Operation.IMPORT) {
            return mutation(
                    Operation.IMPORT, target, work, MutationParts.ofImport(target.munge(munger), munger.uris()));
        }
        return Optional.ofNullable(base)
                .flatMap(old -> diff(old, target))
                .map(delta -> mutation(Operation.DIFF, target, work, MutationParts.ofDiff(delta, munger.uris())))
                .orElseGet(() ->
                        mutation(Operation.RECONCILE, target, work, MutationParts.ofReconcile(target.munge(munger))));
    }

    public static Mutation delete(EntityId entity, long revision, Work work) {
        return new Mutation(
                entity,
                Operation.DELETE,
                revision,
                work.time(),
                !work.edited(),
                work.origin().requestId(),
                Map.of());
    }

    private Optional<Delta> diff(Revision base, Revision target) {
        try {
            return Optional.of(differ.diff(base, target));
        } catch (BadInputException e) {
            // If the target is the one at fault, munging it for the reconcile says so.
            return Optional.empty();
        }
    }

    private static Mutation mutation(Operation operation, Revision target, Work work, Map<Part, List<String>> parts) {
        return new Mutation(
                target.entity(),
                operation,
                target.number(),
                work.time(),
                !work.edited(),
                work.origin().requestId(),
                parts);
    }
}

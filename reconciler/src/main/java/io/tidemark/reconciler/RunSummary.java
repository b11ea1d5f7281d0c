package io.tidemark.reconciler;

import java.util.Map;

/**
 * What a run of the reconciler did.
 *
 * @param read records read from the side outputs and the receipts
 * @param reports those of them that asked for a repair
 * @param opened jobs that the reports opened; the other reports were folded into these or into open jobs
 * @param emitted reconcile events sent
 * @param closed jobs closed by a receipt
 * @param deadLetters records that could not be read
 * @param left the jobs in the queue afterwards
 */
public record RunSummary(
        long read, long reports, long opened, long emitted, long closed, long deadLetters, Map<Job.State, Long> left) {

    /** This run and a later one, as one. */
    public RunSummary plus(RunSummary later) {
        return new RunSummary(
                read + later.read,
                reports + later.reports,
                opened + later.opened,
                emitted + later.emitted,
                closed + later.closed,
                deadLetters + later.deadLetters,
                later.left);
    }

    public long left(Job.State state) {
        return left.getOrDefault(state, 0L);
    }

    /** Whether no job is left in any state. */
    public boolean isQueueEmpty() {
        return left.values().stream().allMatch(count -> count == 0);
    }
}

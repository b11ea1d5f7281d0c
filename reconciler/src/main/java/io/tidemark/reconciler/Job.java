package io.tidemark.reconciler;

import io.tidemark.model.EntityId;
import io.tidemark.model.report.Report;
import java.time.Instant;

/**
 * An entity's open repair.
 *
 * @param since when it entered its state; for a delayed job, when it may leave it
 * @param claim the id of the reconcile event that is out; empty unless claimed
 * @param attempts how many repairs have failed
 * @param lastError empty if none has
 */
public record Job(
        EntityId entity, Reports reports, State state, Instant since, String claim, int attempts, String lastError) {
    /** Where a job stands. */
    public enum State {
        UNCLAIMED,
        CLAIMED,
        DELAYED,
        ABANDONED
    }

    /**
     * Why the job is there.
     *
     * @param reason the newest report's
     * @param oldest when the oldest report that no repair has covered was emitted
     */
    public record Reports(long count, String reason, Instant oldest, Instant newest) {
        Reports and(Report report) {
            boolean isNewest = report.emitted().isAfter(newest);
            return new Reports(
                    count + 1,
                    isNewest ? report.reason() : reason,
                    report.emitted().isBefore(oldest) ? report.emitted() : oldest,
                    isNewest ? report.emitted() : newest);
        }
    }

    Job with(Reports newReports) {
        return new Job(entity, newReports, state, since, claim, attempts, lastError);
    }
}

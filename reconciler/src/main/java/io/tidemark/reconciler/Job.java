package io.tidemark.reconciler;

import io.tidemark.model.EntityId;
import io.tidemark.model.report.Report;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.compare.ComparableUtils;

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
        ABANDONED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * Why the job is there.
     *
     * @param oldest the next repair must cover the report that was emitted then
     * @param uncovered all reports from before this time have been covered
     * @param recent the newest few, newest first
     */
    public record Reports(long count, Instant oldest, Instant uncovered, List<Report> recent) {
        private static final int KEPT = 3;

        static Reports of(Report report) {
            return new Reports(1, report.emitted(), report.emitted(), List.of(report));
        }

        public Instant newest() {
            return recent.get(0).emitted();
        }

        Reports and(Report report) {
            List<Report> sorted = new ArrayList<>(recent);
            sorted.add(report);
            sorted.sort(Comparator.comparing(Report::emitted).reversed());
            return new Reports(
                    count + 1,
                    ComparableUtils.min(report.emitted(), oldest),
                    ComparableUtils.min(report.emitted(), uncovered),
                    List.copyOf(sorted.subList(0, Math.min(KEPT, sorted.size()))));
        }

        /** The same reports once a repair has covered the older ones. */
        Reports partlyCovered(Instant before) {
            return new Reports(count, newest(), ComparableUtils.max(uncovered, before), recent);
        }
    }

    /** Back in line, with its attempts forgiven. */
    Job unclaimed(Instant now) {
        return new Job(entity, reports, State.UNCLAIMED, now, "", 0, lastError);
    }

    Job with(Reports newReports) {
        return new Job(entity, newReports, state, since, claim, attempts, lastError);
    }
}

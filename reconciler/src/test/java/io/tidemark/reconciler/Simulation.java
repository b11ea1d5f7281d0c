package io.tidemark.reconciler;

import io.tidemark.model.EntityId;
import io.tidemark.model.event.Arrival;
import io.tidemark.model.event.Event;
import io.tidemark.model.event.Origin;
import io.tidemark.model.event.PageChange;
import io.tidemark.model.event.RepairEvent;
import io.tidemark.model.mutation.Operation;
import io.tidemark.model.report.Report;
import io.tidemark.model.sequencing.Agenda;
import io.tidemark.model.sequencing.Attempt;
import io.tidemark.model.sequencing.Disposition;
import io.tidemark.model.sequencing.EntityState;
import io.tidemark.model.sequencing.Fingerprint;
import io.tidemark.model.sequencing.Inconsistency;
import io.tidemark.model.sequencing.Receipt;
import io.tidemark.model.sequencing.Sequencer;
import io.tidemark.model.sequencing.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalInt;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/**
 * One entity's life under the real {@link Agenda} and {@link RepairRules}, in simulated time: events are delayed,
 * doubled, lost and called late at random; replicas lag; fetches fail; the updater restarts.
 */
final class Simulation implements Agenda.States, Agenda.Outputs {
    private static final EntityId ENTITY = EntityId.parse("Q1");
    private static final Duration SLACK = Duration.ofSeconds(10);
    private static final int MOST_LAG = 6000;

    private record Step(long time, long order, Runnable action) {}

    final List<String> violations = new ArrayList<>();
    final Set<String> unanswered = new HashSet<>();
    long stream;
    Job job;

    private final Random random;
    private final PriorityQueue<Step> steps =
            new PriorityQueue<>(Comparator.comparingLong(Step::time).thenComparingLong(Step::order));
    /** The wiki's latest revision over time; 0 while deleted. */
    private final NavigableMap<Long, Long> latest = new TreeMap<>(Map.of(0L, 0L));

    private final RepairRules rules =
            new RepairRules(SLACK, Integer.MAX_VALUE, Duration.ofSeconds(5), Duration.ofMinutes(1));
    private final Map<EntityId, List<Work>> saved = new HashMap<>();
    private final Deque<Runnable> unread = new ArrayDeque<>();
    private EntityState state = EntityState.UNKNOWN;
    private Agenda agenda = new Agenda(new Sequencer(SLACK), this, this);
    private long now = 1_000_000;
    private long order;

    Simulation(long seed) {
        random = new Random(seed);
    }

    long wiki() {
        return latest.lastEntry().getValue();
    }

    void run() {
        writeHistory();
        for (int runs = 0; runs < 500 && (!steps.isEmpty() || !unread.isEmpty() || job != null); runs++) {
            long until = job != null && job.state() == Job.State.DELAYED && steps.isEmpty()
                    ? Math.max(now, job.since().toEpochMilli())
                    : now + 1000 + random.nextInt(30_000);
            while (!steps.isEmpty() && steps.peek().time() <= until) {
                Step step = steps.poll();
                now = Math.max(now, step.time());
                step.action().run();
                startFetch();
            }
            now = until;
            reconcile();
        }
    }

    private void writeHistory() {
        long time = now;
        long newest = 0;
        for (int left = 1 + random.nextInt(10); left > 0; left--) {
            time += 1 + random.nextInt(random.nextBoolean() ? 800 : 40_000);
            long current = wiki();
            boolean edits = newest == 0 || (current > 0 && random.nextInt(3) > 0);
            boolean undeletes = !edits && (current == 0 || (current < newest && random.nextBoolean()));
            long revision = edits ? ++newest : undeletes ? random.nextLong(current + 1, newest + 1) : current;
            PageChange.Kind kind =
                    edits ? PageChange.Kind.REVISION : undeletes ? PageChange.Kind.UNDELETE : PageChange.Kind.DELETE;
            latest.put(time, kind == PageChange.Kind.DELETE ? 0 : revision);
            long stated = !edits && random.nextInt(5) == 0 ? 0 : revision;
            PageChange change = new PageChange(
                    ENTITY, kind, stated, edits ? current : 0, Instant.ofEpochSecond(time / 1000), origin(time));
            // Only the last event must arrive: its loss is what no stream can show.
            for (int copies = Math.max(left == 1 ? 1 : 0, random.nextInt(4)); copies > 0; copies--) {
                at(time + delay(), () -> accept(change));
            }
        }
    }

    private void accept(Event event) {
        agenda.accept(new Arrival(event, random.nextInt(4) == 0, instant(), instant()), instant());
        if (random.nextInt(10) == 0) {
            agenda.saveChanges(saved::put);
            agenda = new Agenda(new Sequencer(SLACK), this, this);
            saved.values().removeIf(List::isEmpty);
            saved.forEach(agenda::restore);
        }
    }

    private void startFetch() {
        Agenda owner = agenda;
        owner.next()
                .ifPresent(attempt -> at(now + random.nextInt(3000), () -> {
                    if (owner == agenda) {
                        finish(attempt);
                    }
                }));
    }

    private void finish(Attempt attempt) {
        boolean served = replica() >= attempt.target() && random.nextInt(8) > 0;
        if (served && !agenda.isVoid(attempt)) {
            if (attempt.operation() == Operation.DIFF && (attempt.base() != stream || attempt.target() <= stream)) {
                violations.add("a diff " + attempt.base() + ">" + attempt.target() + " on top of " + stream);
            }
            stream = attempt.target();
            agenda.published(attempt, new Fingerprint(0, OptionalInt.empty()));
        } else if (agenda.isOvertaken(attempt) || random.nextBoolean()) {
            agenda.retry(attempt, 0);
        } else {
            if (attempt.work().edited()) {
                report();
            }
            agenda.abandon(attempt, "404");
        }
    }

    private void reconcile() {
        while (!unread.isEmpty()) {
            unread.poll().run();
        }
        Instant asOf = rules.asOf(instant());
        if (job != null && steps.isEmpty() && agenda.size() == 0) {
            job = rules.expired(job, instant(), instant());
        }
        if (job != null && rules.isClaimable(job, asOf, instant())) {
            long revision = replica();
            job = rules.claimed(job, origin(now).id(), instant());
            RepairEvent repair = new RepairEvent(ENTITY, revision > 0, revision, asOf, origin(now));
            unanswered.add(repair.origin().id());
            at(now + delay(), () -> accept(repair));
        }
    }

    private void report() {
        Report report = new Report(ENTITY, "", instant());
        unread.add(() -> job = rules.reported(job, report, instant()));
    }

    @Override
    public void late(Arrival arrival, PageChange change, Disposition disposition) {
        if (disposition == Disposition.DEFERRED) {
            report();
        }
    }

    @Override
    public void inconsistent(Arrival arrival, PageChange change, EntityState before, Inconsistency inconsistency) {
        report();
    }

    @Override
    public void deleted(EntityId entity, long revision, Work work) {
        stream = 0;
    }

    @Override
    public void answered(EntityId entity, Receipt receipt) {
        if (!unanswered.remove(receipt.ticket().repairId())) {
            violations.add("a second receipt for " + receipt.ticket());
        }
        unread.add(() -> job =
                job == null ? null : rules.answered(job, receipt, instant()).orElse(null));
    }

    @Override
    public EntityState get(EntityId entity) {
        return state;
    }

    @Override
    public void put(EntityId entity, EntityState next) {
        state = next;
    }

    private long replica() {
        return latest.floorEntry(now - random.nextInt(MOST_LAG)).getValue();
    }

    private long delay() {
        return random.nextInt(random.nextInt(3) == 0 ? 120_000 : 1500);
    }

    private void at(long time, Runnable action) {
        steps.add(new Step(time, order++, action));
    }

    private Instant instant() {
        return Instant.ofEpochMilli(now);
    }

    private static Origin origin(long time) {
        return new Origin("schema", "stream", "id-" + time, "request", Instant.ofEpochMilli(time));
    }
}

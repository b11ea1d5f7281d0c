package io.tidemark.reconciler;

import io.tidemark.model.EntityId;
import io.tidemark.model.event.PageChange;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;

/** What one page was over time, in milliseconds: edited, deleted, restored, rendered anew, lost to a backup, or on a blank wiki. */
final class PageHistory {
    /** Restoring a backup, or mending a blank wiki, takes at least this long. */
    private static final int DOWNTIME = 30_000;

    /**
     * The page at one time.
     *
     * @param latest its revision; 0 while it is missing
     * @param edits by revision id, which edit has that id
     * @param rendering counts the changes to how all revisions are rendered
     */
    record State(long latest, Map<Long, Integer> edits, int rendering, boolean blank) {
        /** Stands for a revision's triples; 0 if it is not served. */
        int content(long revision) {
            return revision > 0 && revision <= latest ? edits.get(revision) * 100 + rendering : 0;
        }

        int content() {
            return content(latest);
        }

        int edit() {
            return content() / 100;
        }
    }

    /** The events, by the time of their action. */
    final NavigableMap<Long, PageChange> events = new TreeMap<>();

    private final NavigableMap<Long, State> states = new TreeMap<>(Map.of(0L, new State(0, Map.of(), 0, false)));
    private final Random random;
    private int edits;
    private boolean wasRestored;
    private long time;

    PageHistory(Random random, EntityId entity, long start) {
        this.random = random;
        time = start;
        boolean hasMishaps = random.nextBoolean();
        for (int left = 1 + random.nextInt(10); left > 0; left--) {
            // Events have whole seconds, so a reused id within the second of a delete is left to the sweep.
            time += (wasRestored ? 1000 : 1) + random.nextInt(random.nextBoolean() ? 800 : 40_000);
            if (hasMishaps && edits > 0 && random.nextInt(3) == 0) {
                mishap();
            } else {
                act(entity);
            }
        }
    }

    State at(long when) {
        return states.floorEntry(when).getValue();
    }

    State last() {
        return states.lastEntry().getValue();
    }

    long end() {
        return states.lastKey();
    }

    /** Whether the last change made no event, so that only a sweep can find it. */
    boolean endsInSilence() {
        return end() > events.lastKey();
    }

    boolean wasEverBlank() {
        return states.values().stream().anyMatch(State::blank);
    }

    /** Whether the page was at this edit, or for 0 missing, at some time from this one on. */
    boolean hadSince(long when, int edit) {
        return states.tailMap(states.floorKey(when)).values().stream().anyMatch(state -> state.edit() == edit);
    }

    private void act(EntityId entity) {
        State page = last();
        long newest = page.edits().size();
        boolean edit = newest == 0 || (page.latest() > 0 && random.nextInt(3) > 0);
        boolean undelete = !edit && (page.latest() == 0 || (page.latest() < newest && random.nextBoolean()));
        long revision = edit ? newest + 1 : undelete ? random.nextLong(page.latest() + 1, newest + 1) : page.latest();
        Map<Long, Integer> ids = new HashMap<>(page.edits());
        if (edit) {
            ids.put(revision, ++edits);
        }
        states.put(time, new State(edit || undelete ? revision : 0, ids, page.rendering(), false));
        PageChange.Kind kind =
                edit ? PageChange.Kind.REVISION : undelete ? PageChange.Kind.UNDELETE : PageChange.Kind.DELETE;
        long stated = !edit && random.nextInt(5) == 0 ? 0 : revision;
        events.put(
                time,
                new PageChange(
                        entity,
                        kind,
                        stated,
                        edit ? page.latest() : 0,
                        Instant.ofEpochSecond(time / 1000),
                        Simulation.origin(time)));
    }

    private void mishap() {
        State page = last();
        switch (random.nextInt(3)) {
            case 0 -> states.put(time, new State(page.latest(), page.edits(), page.rendering() + 1, false));
            case 1 -> {
                List<State> backups = states.values().stream()
                        .filter(state -> !state.blank()
                                && page.edits()
                                        .entrySet()
                                        .containsAll(state.edits().entrySet()))
                        .toList();
                wasRestored = true;
                State backup = backups.get(random.nextInt(backups.size()));
                states.put(time, new State(backup.latest(), backup.edits(), page.rendering(), false));
                time += DOWNTIME;
            }
            default -> {
                states.put(time, new State(0, Map.of(), 0, true));
                time += DOWNTIME + random.nextInt(100_000);
                states.put(time, page);
                time += DOWNTIME;
            }
        }
    }
}

package io.tidemark.follow;

import io.tidemark.kafka.Failures;
import io.tidemark.kafka.Installation;
import io.tidemark.kafka.LogReader;
import io.tidemark.model.Channel;
import io.tidemark.reconciler.Repairs;
import io.tidemark.store.verify.Difference;
import io.tidemark.store.verify.Tally;
import io.tidemark.store.verify.Verifier;
import io.tidemark.updater.input.RecordParser;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares the store with the wiki: at start, after any gap, and regularly. This is what fills an empty store. */
final class Sweeper {
    private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
    private static final Duration GAP_CHECK = Duration.ofSeconds(5);
    private static final int LETTERS_READ = 20;

    private final Installation installation;
    private final Duration every;
    private final Semaphore asked = new Semaphore(0);

    Sweeper(Installation installation, Duration every) {
        this.installation = installation;
        this.every = every;
    }

    /** Asks for a whole sweep from now on. */
    void resync() {
        asked.release();
    }

    void run() throws InterruptedException {
        Repairs repairs = new Repairs(installation.settings());

        try (LogReader reader = new LogReader(installation.kafka())) {
            while (true) {
                Instant begun = Instant.now();
                asked.drainPermits();
                sweep(repairs);
                Instant due = Instant.now().plus(every);
                while (Instant.now().isBefore(due)
                        && !hasGapSince(begun, reader)
                        && !asked.tryAcquire(Math.min(every.toMillis(), GAP_CHECK.toMillis()), TimeUnit.MILLISECONDS)) {
                    LOG.trace("No sweep is due");
                }
            }
        }
    }

    private void sweep(Repairs repairs) {
        try (Verifier verifier =
                new Verifier(installation, new Verifier.Options(false, true, true), new Verifier.Listener() {
                    @Override
                    public void found(List<Difference> found) {
                        repairs.addWhenThereIsRoom(Difference.repairable(found), Difference.gone(found));
                    }

                    @Override
                    public void counted(long stored) {
                        repairs.noteStoreSize(stored);
                    }
                })) {
            // Never from where an earlier process stopped, since what that had swept may have changed unheard.
            Tally tally = verifier.sweep(true);
            LOG.info("Compared {} entities with the wiki; {} are queued for repair", tally.checked(), tally.total());
        }
    }

    private boolean hasGapSince(Instant time, LogReader reader) {
        return Failures.newest(reader, installation.settings(), Channel.DEAD_LETTER, LETTERS_READ).stream()
                .anyMatch(
                        letter -> letter.time().isAfter(time) && letter.reason().contains(RecordParser.GAP));
    }
}

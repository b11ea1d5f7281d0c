package io.tidemark.sandbox;

import io.tidemark.config.Settings;
import io.tidemark.reconciler.Job;
import io.tidemark.reconciler.Reconciler;
import io.tidemark.reconciler.RunSummary;
import io.tidemark.store.Applier;
import io.tidemark.updater.embedded.EmbeddedUpdater;
import java.util.Map;

/** The updater, the reconciler and the consumer of one installation, in this process. */
public final class Pipeline implements AutoCloseable {
    private final EmbeddedUpdater updater;
    private final Applier applier;
    private final Reconciler reconciler;
    private RunSummary repairs = new RunSummary(0, 0, 0, 0, 0, 0, Map.of());

    /** Returns once the updater has completed a checkpoint. */
    public static Pipeline start(Settings settings) throws Exception {
        Pipeline pipeline = new Pipeline(EmbeddedUpdater.start(settings));
        pipeline.updater.superviseUntil(() -> pipeline.updater.health().completedCheckpoints() > 0);
        return pipeline;
    }

    private Pipeline(EmbeddedUpdater updater) {
        this.updater = updater;
        this.applier = new Applier(updater.installation());
        this.reconciler = new Reconciler(updater.installation(), false);
    }

    public EmbeddedUpdater updater() {
        return updater;
    }

    /** Gives the consumer and the reconciler one turn each. */
    public void step() {
        updater.checkRunning();
        applier.drain();
        repairs = repairs.plus(reconciler.run());
    }

    /** Works until the stream is drained and the repair queue holds only abandoned jobs. */
    public void settle() throws InterruptedException {
        RunSummary run;
        do {
            updater.drain();
            applier.drain();
            run = reconciler.drain();
            repairs = repairs.plus(run);
        } while (run.left(Job.State.CLAIMED) + run.left(Job.State.DELAYED) > 0 || run.read() > 0);
    }

    /** All runs of the reconciler so far, as one. */
    public RunSummary repairs() {
        return repairs;
    }

    @Override
    public void close() throws Exception {
        try (applier;
                reconciler) {
            updater.close();
        }
    }
}

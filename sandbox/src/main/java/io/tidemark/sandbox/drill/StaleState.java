package io.tidemark.sandbox.drill;

import io.tidemark.model.mutation.Operation;
import io.tidemark.sandbox.Pipeline;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;

/** A redeploy finds an old copy of the checkpoints, or none. */
final class StaleState {
    private StaleState() {}

    static void run(Rehearsal rehearsal) throws Exception {
        Path checkpoints = Files.createTempDirectory(rehearsal.sandbox().folder(), "checkpoints");
        Path backup = Files.createTempDirectory(rehearsal.sandbox().folder(), "backup");
        try (Scene scene =
                rehearsal.scene("The checkpoints are replaced by an old copy", "checkpoints.dir=" + checkpoints)) {
            work(rehearsal, scene);
            PathUtils.copyDirectory(checkpoints, backup);
            work(rehearsal, scene);
            PathUtils.cleanDirectory(checkpoints);
            PathUtils.copyDirectory(backup, checkpoints);
            scene.load().burst(40);
            String[] recovery = rehearsal.expectRefusal(scene);
            work(rehearsal, scene, recovery);
            checkRecovered(rehearsal, scene);

            rehearsal.part("The next start still has those settings");
            int before = scene.audit().mutations().size();
            work(rehearsal, scene, recovery);
            rehearsal.checkNone(
                    "it resumes from the new state",
                    scene.audit().mutations().stream()
                            .skip(before)
                            .filter(mutation -> mutation.operation() == Operation.RECONCILE)
                            .count(),
                    "entities published whole");

            rehearsal.part("The checkpoints are gone");
            PathUtils.cleanDirectory(checkpoints);
            work(rehearsal, scene, rehearsal.expectRefusal(scene));
            checkRecovered(rehearsal, scene);
        }
    }

    private static void work(Rehearsal rehearsal, Scene scene, String... overrides) throws Exception {
        scene.load().burst(40);
        try (Pipeline pipeline = rehearsal.start(scene, overrides)) {
            pipeline.settle();
        }
    }

    /** A job without state imports again what it reads again; that is safe, and diffs must still fit. */
    private static void checkRecovered(Rehearsal rehearsal, Scene scene) {
        rehearsal.checkNone(
                "after that command, no diff is on a wrong base",
                scene.audit().brokenLinks().stream()
                        .filter(link -> link.startsWith("diff"))
                        .count(),
                "such diffs");
        rehearsal.checkStore(scene);
    }
}

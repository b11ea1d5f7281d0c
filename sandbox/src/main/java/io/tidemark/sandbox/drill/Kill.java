package io.tidemark.sandbox.drill;

import io.tidemark.model.mutation.Operation;
import io.tidemark.sandbox.Downstream;
import io.tidemark.sandbox.service.FlinkCluster;
import io.tidemark.sandbox.service.S3Server;
import io.tidemark.sandbox.wiki.WikiServer;
import io.tidemark.updater.FlinkOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The job jar on a cluster of separate processes, which die without warning. */
final class Kill {
    private Kill() {}

    static void run(Rehearsal rehearsal) throws Exception {
        try (Scene scene = rehearsal.scene("The TaskManager is killed, at parallelism 2");
                Downstream downstream = new Downstream(scene.stage().installation())) {
            Path folder = Files.createDirectories(rehearsal
                    .sandbox()
                    .folder()
                    .resolve(scene.stage().settings().name()));
            Path settings = folder.resolve("tidemark.yaml");
            scene.stage().writeSettings(settings);
            Map<String, String> s3 =
                    FlinkOptions.ofS3(scene.stage().settings().checkpoints().s3());
            int kills = rehearsal.times(5, 2);
            String savepoint;
            try (FlinkCluster cluster = new FlinkCluster(
                    folder.resolve("first"),
                    s3,
                    S3Server.ENVIRONMENT,
                    FlinkCluster.jobJar(),
                    jobArguments(settings, 2))) {
                awaitCommits(rehearsal, scene, cluster, 1);
                scene.load().during(() -> {
                    for (int kill = 1; kill <= kills; kill++) {
                        awaitCommits(rehearsal, scene, cluster, 3);
                        rehearsal.say("kill " + kill + " of " + kills);
                        cluster.replaceTaskManager();
                    }
                    awaitCommits(rehearsal, scene, cluster, 3);
                });
                downstream.settle(() -> drain(rehearsal, scene, cluster));
                rehearsal.checkExactUnaided(scene);

                rehearsal.part("The job is stopped with work pending, and restored at parallelism 3");
                scene.stage().wiki().intercept((request, normal) -> WikiServer.Reply.html(503, "Down for maintenance"));
                scene.load().burst(100);
                rehearsal.await(
                        "pending work",
                        () -> scene.stage().marker().orElseThrow().pending() > 0);
                savepoint = cluster.stopWithSavepoint("s3://" + S3Server.BUCKET + "/savepoints");
                scene.stage().wiki().behave();
            }
            List<String> restore = new ArrayList<>(List.of("--fromSavepoint", savepoint));
            restore.addAll(jobArguments(settings, 3));
            try (FlinkCluster cluster = new FlinkCluster(
                    folder.resolve("second"), s3, S3Server.ENVIRONMENT, FlinkCluster.jobJar(), restore)) {
                scene.load().burst(100);
                downstream.settle(() -> drain(rehearsal, scene, cluster));
            }
            rehearsal.checkExactUnaided(scene);
            rehearsal.checkNone(
                    "the state came along, so that edits are diffs",
                    scene.audit().mutations().stream()
                            .filter(mutation -> mutation.operation() == Operation.RECONCILE)
                            .count(),
                    "entities published whole");
        }
    }

    private static List<String> jobArguments(Path settings, int parallelism) {
        return List.of("--", "-c", settings.toString(), "--set", "updater.parallelism=" + parallelism);
    }

    private static void awaitCommits(Rehearsal rehearsal, Scene scene, FlinkCluster cluster, int count) {
        long before = scene.commits();
        rehearsal.await("the job to commit", () -> {
            cluster.checkRunning();
            return scene.commits() >= before + count;
        });
    }

    private static void drain(Rehearsal rehearsal, Scene scene, FlinkCluster cluster) {
        Instant now = Instant.now();
        rehearsal.await("the job to catch up", () -> {
            cluster.checkRunning();
            return scene.stage().marker().orElseThrow().completeThrough().isAfter(now);
        });
    }
}

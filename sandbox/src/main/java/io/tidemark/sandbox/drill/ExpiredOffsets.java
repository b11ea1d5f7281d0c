package io.tidemark.sandbox.drill;

import io.tidemark.kafka.Installation;
import io.tidemark.model.Channel;
import io.tidemark.model.Deployment;
import io.tidemark.model.EntityId;
import io.tidemark.model.TidemarkException;
import io.tidemark.reconciler.Reconciler;
import io.tidemark.reconciler.Repairs;
import io.tidemark.reconciler.Request;
import io.tidemark.sandbox.Pipeline;
import io.tidemark.sandbox.Stage;
import io.tidemark.store.verify.Verifier;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Kafka's retention passes a reader that was away. */
final class ExpiredOffsets {
    private ExpiredOffsets() {}

    static void run(Rehearsal rehearsal) throws Exception {
        try (Scene scene = rehearsal.scene("Everything that was read expires")) {
            Stage stage = scene.stage();
            Deployment deployment = stage.installation().deployment();
            Repairs repairs = new Repairs(stage.settings());
            scene.load().burst(40);
            repairs.request(Request.Action.ADD, List.of(scene.wiki().entities().get(0)));
            work(rehearsal, scene);
            Stream.of(stage.inputTopic(), deployment.topic(Channel.RECONCILE), deployment.topic(Channel.RECEIPT))
                    .forEach(stage::expire);
            scene.load().burst(40);
            work(rehearsal, scene);
            rehearsal.checkExactUnaided(scene);

            rehearsal.part("Events expire unread");
            repairs.request(Request.Action.ADD, scene.wiki().entities());
            work(rehearsal, scene);
            scene.load().burst(40);
            work(rehearsal, scene);
            scene.load().burst(10);
            stage.expire(stage.inputTopic());
            String[] recovery = rehearsal.expectRefusal(scene);
            long published = stage.records(Channel.MUTATION).size();
            work(rehearsal, scene, recovery);
            rehearsal.checkNone(
                    "the job believes no old repair",
                    stage.records(Channel.MUTATION).size() - published,
                    "new records");
            long stale = verifyAndRepair(stage);
            rehearsal.check("verify finds what the lost events changed", stale + " entities", stale > 0);
            scene.load().burst(40);
            work(rehearsal, scene, recovery);
            rehearsal.checkExact(scene);

            rehearsal.part("Reports expire unread");
            stage.report(List.of(EntityId.parse("Q1")), Instant.now());
            stage.expire(deployment.topic(Channel.INCONSISTENCY));
            String refusal = reconcile(stage, false);
            rehearsal.check(
                    "the reconciler stops, and names the command that recovers",
                    refusal,
                    refusal.contains("reconcile --skip-expired"));
            String afterwards = reconcile(stage, true) + reconcile(stage, false);
            rehearsal.check(
                    "that command works, and so does the next run",
                    afterwards.isEmpty() ? "both ran" : afterwards,
                    afterwards.isEmpty());
        }
    }

    private static void work(Rehearsal rehearsal, Scene scene, String... overrides) throws Exception {
        try (Pipeline pipeline = rehearsal.start(scene, overrides)) {
            pipeline.settle();
        }
    }

    private static long verifyAndRepair(Stage stage) {
        Installation impatient = new Installation(
                stage.settings("verify.patience=0s"), stage.installation().site());
        try (Verifier verifier = new Verifier(impatient, new Verifier.Options(false, true, false), found -> {})) {
            return verifier.sweep(true).total();
        }
    }

    /** Its refusal; empty if it ran. */
    private static String reconcile(Stage stage, boolean skipExpired) {
        try (Reconciler reconciler =
                new Reconciler(stage.installation(), new Reconciler.Options(false, skipExpired, null))) {
            reconciler.run();
            return "";
        } catch (TidemarkException e) {
            return String.valueOf(e.getMessage());
        }
    }
}

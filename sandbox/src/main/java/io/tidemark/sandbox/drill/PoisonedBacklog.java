package io.tidemark.sandbox.drill;

import io.tidemark.model.EntityId;
import io.tidemark.model.EntityKind;
import io.tidemark.model.Message;
import io.tidemark.model.mutation.Operation;
import io.tidemark.reconciler.Repairs;
import io.tidemark.reconciler.Request;
import io.tidemark.sandbox.Pipeline;
import io.tidemark.sandbox.Publisher;
import io.tidemark.sandbox.wiki.Entity;
import io.tidemark.sandbox.wiki.Inventor;
import io.tidemark.store.backlog.Backlog;
import io.tidemark.store.backlog.Inspection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A store's consumer is away while the stream fills with repeated reconciles, among live edits. */
final class PoisonedBacklog {
    private final Rehearsal rehearsal;
    private final Scene scene;
    private final int entities;
    private final int repeats;
    private final Inventor inventor = new Inventor(new Random(4));

    private PoisonedBacklog(Rehearsal rehearsal, Scene scene) {
        this.rehearsal = rehearsal;
        this.scene = scene;
        this.entities = rehearsal.times(2000, 100);
        this.repeats = rehearsal.times(100, 50);
    }

    static void run(Rehearsal rehearsal) throws Exception {
        try (Scene scene = rehearsal.scene("Recovering by folding", "repairs.rate=1000");
                Pipeline pipeline = rehearsal.start(scene)) {
            PoisonedBacklog drill = new PoisonedBacklog(rehearsal, scene);
            drill.fold(pipeline);
            rehearsal.part("Recovering by skipping");
            drill.skip(pipeline);
        }
    }

    private void fold(Pipeline pipeline) throws Exception {
        Inspection backlog = flood(pipeline);
        Instant start = Instant.now();
        pipeline.settle();
        long applied = pipeline.downstream().applied().mutations();
        rehearsal.check(
                "the consumer applies only what inspect said would be left",
                "%,d of %,d mutations, in %d s"
                        .formatted(
                                applied,
                                backlog.total(),
                                Duration.between(start, Instant.now()).toSeconds()),
                applied == backlog.afterFolding());
        long reconciles = backlog.mutations().getOrDefault(Operation.RECONCILE.wireName(), 0L);
        rehearsal.check(
                "each flooded entity is written once",
                "%,d reconciles became %,d".formatted(reconciles, applied - (backlog.total() - reconciles)),
                applied - (backlog.total() - reconciles) == entities);
        rehearsal.checkStore(scene);
        rehearsal.checkNone("no repair is needed", scene.audit().reports(), "reports");
    }

    private void skip(Pipeline pipeline) throws Exception {
        flood(pipeline);
        long before = pipeline.downstream().applied().mutations();
        Inspection skipped;
        try (Backlog backlog = new Backlog(scene.stage().installation())) {
            skipped = backlog.inspect(backlog.end());
            Repairs repairs = new Repairs(scene.stage().settings());
            backlog.skip(skipped, some -> repairs.request(Request.Action.ADD, some));
        }
        pipeline.settle();
        Map<String, Long> repairs = scene.audit().repairsByEntity();
        rehearsal.check(
                "each entity of the skipped stretch gets one repair",
                "%,d entities, %,d repairs"
                        .formatted(skipped.entities(), pipeline.repairs().emitted()),
                repairs.size() == skipped.entities() && pipeline.repairs().emitted() == skipped.entities());
        long applied = pipeline.downstream().applied().mutations() - before;
        rehearsal.check(
                "the running consumer applies only those",
                "%,d mutations instead of %,d".formatted(applied, skipped.total()),
                applied == skipped.entities());
        rehearsal.checkStore(scene);
    }

    /** The flooded entities change on the wiki first, so that a store which missed the flood would be wrong. */
    private Inspection flood(Pipeline pipeline) throws Exception {
        rehearsal.say("flooding the stream with %,d reconciles of %,d entities"
                .formatted((long) entities * repeats, entities));
        Publisher publisher =
                new Publisher(scene.wiki(), scene.stage().installation().deployment());
        for (int number = 1; number <= entities; number++) {
            // No sitelinks: the live edits invent theirs apart from these, and a page belongs to one entity.
            Entity entity =
                    inventor.entity(new EntityId(EntityKind.ITEM, number), 2).withSitelinks(List.of());
            publisher.reconcile(scene.wiki().save(entity).entity());
        }
        List<Message> reconciles = publisher.take();
        for (int round = 0; round < repeats; round++) {
            scene.load().burst(4);
            scene.stage().sendMessages(reconciles);
        }
        pipeline.updater().drain();
        try (Backlog backlog = new Backlog(scene.stage().installation())) {
            return backlog.inspect(backlog.end());
        }
    }
}

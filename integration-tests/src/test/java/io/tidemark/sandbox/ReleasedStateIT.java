package io.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.kafka.Installation;
import io.tidemark.kafka.Records;
import io.tidemark.model.Channel;
import io.tidemark.model.EntityId;
import io.tidemark.model.EntityKind;
import io.tidemark.model.Json;
import io.tidemark.model.Message;
import io.tidemark.model.event.Origin;
import io.tidemark.model.report.SideOutputs;
import io.tidemark.reconciler.Reconciler;
import io.tidemark.reconciler.Repairs;
import io.tidemark.reconciler.Request;
import io.tidemark.sandbox.service.FlinkCluster;
import io.tidemark.sandbox.wiki.Entity;
import io.tidemark.sandbox.wiki.WikiEvent;
import io.tidemark.sandbox.wiki.WikiServer;
import io.tidemark.updater.embedded.EmbeddedUpdater;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What released versions have stored must open in this one. Each folder under {@code released} was made by {@link
 * #freeze} and is never changed.
 */
class ReleasedStateIT extends OnStage {
    private static final Path RELEASED = Path.of("integration-tests/src/test/released");
    private static final int ENTITIES = 20;
    private static final int PENDING = 5;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = "format-1")
    void aSavepointAndARepairQueueOpenWhole(String release) throws Exception {
        Path frozen = RELEASED.resolve(release);
        List<WikiEvent> history = history();
        try (Stage old = frozenStage()) {
            old.send(history);
            for (Channel channel : List.of(Channel.PROGRESS, Channel.REPAIR_QUEUE)) {
                old.sendMessages(RecordedWiki.lines(frozen.resolve(channel.suffix() + ".jsonl")).stream()
                        .map(line -> new Message(
                                channel,
                                line.text("key"),
                                line.optionalText("value")
                                        .map(text -> text.getBytes(UTF_8))
                                        .orElse(null),
                                Map.of()))
                        .toList());
            }
            assertThat(new Repairs(old.settings()).jobs())
                    .extracting(job -> job.entity() + " " + job.state() + " " + job.attempts() + " "
                            + job.reports().count())
                    .containsExactly("Q1 claimed 0 2", "Q2 delayed 1 1", "Q3 abandoned 5 1", "Q4 unclaimed 0 1");
            try (Reconciler reconciler =
                    new Reconciler(old.installation(), new Reconciler.Options(true, false, null))) {
                assertThat(reconciler.run().leftInAll()).isEqualTo(4);
            }

            PathUtils.copyDirectory(
                    frozen.resolve("savepoint"),
                    Files.createDirectories(folder.resolve("savepoints/savepoint-frozen")));
            old.send(wiki.save(labelled(ENTITIES, "third")));
            try (EmbeddedUpdater updater =
                    EmbeddedUpdater.start(old.settings("checkpoints.dir=" + folder, "updater.parallelism=3"))) {
                updater.drain();
            }
            assertThat(new Audit(old).mutations())
                    .extracting(mutation -> mutation.operation().wireName() + " " + mutation.entity())
                    .containsExactlyInAnyOrder("diff Q1", "diff Q2", "diff Q3", "diff Q4", "diff Q5", "diff Q20");
        }
    }

    /** Writes a new fixture with the job jar in {@code -Dtidemark.freeze-jar}. */
    @Test
    @EnabledIfSystemProperty(named = "tidemark.freeze", matches = ".+")
    void freeze() throws Exception {
        Path jar = Path.of(
                System.getProperty("tidemark.freeze-jar", FlinkCluster.jobJar().toString()));
        Path frozen =
                Files.createDirectory(Files.createDirectories(RELEASED).resolve(System.getProperty("tidemark.freeze")));
        List<WikiEvent> history = history();
        try (Stage old = frozenStage()) {
            old.writeSettings(folder.resolve("settings.yaml"));
            List<String> arguments = List.of(
                    "--",
                    "-c",
                    folder.resolve("settings.yaml").toString(),
                    "--set",
                    "checkpoints.dir=" + folder,
                    "--set",
                    "updater.parallelism=2");
            try (FlinkCluster cluster =
                    new FlinkCluster(folder.resolve("cluster"), Map.of(), Map.of(), jar, arguments)) {
                old.send(history.subList(0, ENTITIES));
                await().until(() -> old.records(Channel.MUTATION).size() == ENTITIES);
                old.wiki().intercept((request, normal) -> WikiServer.Reply.html(503, "Down"));
                old.send(history.subList(ENTITIES, history.size()));
                await().until(() -> old.marker().orElseThrow().pending() == PENDING);
                PathUtils.copyDirectory(
                        Path.of(URI.create(
                                cluster.stopWithSavepoint(folder.toUri().toString()))),
                        frozen.resolve("savepoint"));
            }
            old.wiki().behave();
            fillQueue(old);
            List<ConsumerRecord<byte[], byte[]>> markers = old.records(Channel.PROGRESS);
            save(markers.subList(markers.size() - 1, markers.size()), frozen.resolve("progress.jsonl"));
            save(old.records(Channel.REPAIR_QUEUE), frozen.resolve("repair-queue.jsonl"));
        }
    }

    private void fillQueue(Stage old) {
        Instant earlier = Instant.now().minusSeconds(60);
        old.report(List.of(EntityId.parse("Q1"), EntityId.parse("Q1")), earlier);
        SideOutputs outputs = new SideOutputs(old.installation().deployment());
        Map.of("Q2", 1, "Q3", 5)
                .forEach((id, attempt) -> old.sendMessages(List.of(outputs.refusal(
                        EntityId.parse(id),
                        "refused_by_store",
                        "no room",
                        new Origin("s", "t", "i", "i.attempt-" + attempt, earlier),
                        earlier))));
        try (Reconciler reconciler = new Reconciler(
                new Installation(old.settings("repairs.backoff=1h"), wiki.site()), Reconciler.Options.DEFAULT)) {
            reconciler.run();
        }
        new Repairs(old.settings()).request(Request.Action.ADD, List.of(EntityId.parse("Q4")));
    }

    private static void save(List<ConsumerRecord<byte[], byte[]>> records, Path file) throws IOException {
        Files.write(
                file,
                records.stream()
                        .map(record -> Json.object()
                                .put("key", Records.key(record))
                                .put("value", record.value() == null ? null : new String(record.value(), UTF_8))
                                .toString())
                        .toList());
    }

    private Stage frozenStage() throws IOException {
        return sandbox.stage("frozen", wiki, 1, "slack=2s");
    }

    /** Twenty items are created and published, and five of them edited while the wiki is down. */
    private List<WikiEvent> history() {
        return Stream.concat(
                        IntStream.rangeClosed(1, ENTITIES).mapToObj(number -> labelled(number, "first")),
                        IntStream.rangeClosed(1, PENDING).mapToObj(number -> labelled(number, "second")))
                .map(wiki::save)
                .toList();
    }

    private static Entity labelled(int number, String label) {
        return Entity.empty(new EntityId(EntityKind.ITEM, number))
                .withTerms(List.of(new Entity.Term(Entity.TermKind.LABEL, "en", label)));
    }
}

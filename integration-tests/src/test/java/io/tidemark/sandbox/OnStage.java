package io.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.config.Settings;
import io.tidemark.kafka.Installation;
import io.tidemark.kafka.Kafka;
import io.tidemark.model.Channel;
import io.tidemark.model.EntityId;
import io.tidemark.model.Site;
import io.tidemark.rdf.Delta;
import io.tidemark.sandbox.wiki.Inventor;
import io.tidemark.sandbox.wiki.SimulatedWiki;
import io.tidemark.sandbox.wiki.WikiEvent;
import io.tidemark.store.apply.Applier;
import io.tidemark.store.apply.ApplyStatus;
import io.tidemark.store.verify.Difference;
import io.tidemark.store.verify.Verifier;
import io.tidemark.updater.embedded.EmbeddedUpdater;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** The ground of tests that need a simulated wiki on a stage of their own. */
@ExtendWith(SharedSandbox.class)
abstract class OnStage {
    SimulatedWiki wiki;
    Inventor inventor;
    Sandbox sandbox;

    Stage stage;

    Audit audit;

    @BeforeEach
    void setStage(Sandbox shared) throws IOException {
        sandbox = shared;
        wiki = new SimulatedWiki(site());
        inventor = new Inventor(new Random(1));
        stage = SharedSandbox.stage(shared, wiki, overrides().toArray(String[]::new));
        audit = new Audit(stage);
    }

    @AfterEach
    void strikeStage() {
        stage.close();
    }

    /** The settings in which this test's stage differs. */
    List<String> overrides() {
        return List.of();
    }

    Site site() {
        return SimulatedWiki.SITE;
    }

    List<Difference> differences(Settings settings, boolean content) {
        return differences(new Installation(settings, wiki.site()), content);
    }

    static List<Difference> differences(Installation installation, boolean content) {
        List<Difference> found = new ArrayList<>();
        try (Verifier verifier = new Verifier(installation, Verifier.Options.once(content), found::addAll)) {
            verifier.sweep(true);
        }
        return found;
    }

    /** Returns how many entities that was. */
    int repairWhatVerifyFinds(Pipeline pipeline, String... overrides) throws InterruptedException {
        Settings settings = stage.settings(Stream.concat(Stream.of("verify.patience=0s"), Arrays.stream(overrides))
                .toArray(String[]::new));
        List<Difference> found = new ArrayList<>();
        try (Verifier verifier = new Verifier(
                new Installation(settings, wiki.site()), new Verifier.Options(false, true, false), found::addAll)) {
            verifier.sweep(true);
        }
        pipeline.settle();
        pipeline.step();
        return Difference.repairable(found).size();
    }

    WikiEvent create(String id) {
        return wiki.save(inventor.entity(EntityId.parse(id), 3));
    }

    WikiEvent edit(String id) {
        return wiki.save(
                inventor.withStatementChanged(wiki.content(EntityId.parse(id)).orElseThrow()));
    }

    List<WikiEvent> createMany(int from, int count) {
        return IntStream.range(from, from + count)
                .mapToObj(number -> create("Q" + number))
                .toList();
    }

    Pipeline start(String... overrides) throws Exception {
        return Pipeline.start(stage.settings(overrides));
    }

    /** Runs the updater until it has caught up, as {@code tidemark update --drain} does. */
    void update(String... overrides) throws Exception {
        try (EmbeddedUpdater updater = EmbeddedUpdater.start(stage.settings(overrides))) {
            updater.drain();
        }
    }

    ApplyStatus apply(String... overrides) {
        try (Applier applier = new Applier(new Installation(stage.settings(overrides), wiki.site()))) {
            applier.drain();
            return applier.status();
        }
    }

    /** The mutation stream, as in {@code diff Q1 7}. */
    List<String> stream() {
        return audit.mutations().stream()
                .map(each -> each.operation().wireName() + " " + each.entity() + " " + each.revision())
                .toList();
    }

    void assertExact() {
        assertThat(stage.compareWith(wiki)).isEqualTo(new Delta(Set.of(), Set.of()));
        assertThat(audit.brokenLinks()).isEmpty();
    }

    /** Deletes one of our topics, and makes it again. */
    void remake(Channel channel) {
        deleteTopic(stage.installation().deployment().topic(channel));
        stage.installation().prepareTopics(List.of(channel), List.of());
    }

    void deleteTopic(String topic) {
        Kafka kafka = stage.installation().kafka();
        try (Admin admin = kafka.admin()) {
            kafka.await(admin.deleteTopics(List.of(topic)).all(), "delete " + topic);
            await().until(() -> !admin.listTopics().names().get().contains(topic));
        }
    }
}

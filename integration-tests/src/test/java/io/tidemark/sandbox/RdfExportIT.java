package io.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.exporter.Exports;
import io.tidemark.exporter.Fleet;
import io.tidemark.exporter.Workshop;
import io.tidemark.exporter.content.Compression;
import io.tidemark.exporter.ledger.Edition;
import io.tidemark.model.EntityId;
import io.tidemark.rdf.Delta;
import io.tidemark.sandbox.wiki.Editor;
import io.tidemark.sandbox.wiki.WikiEvent;
import io.tidemark.sandbox.wiki.WikiServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RdfExportIT extends OnStage {
    @TempDir
    Path folder;

    @Test
    void aSnapshotAndThenTheEventsSinceItsCutOffGiveAnExactStore() throws Exception {
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        Editor editor = new Editor(wiki, 9);
        wiki.setTime(Instant.now().minus(Duration.ofDays(3)));
        IntStream.range(0, 200).forEach(unused -> editor.act());
        createMany(900, 4);
        wiki.redirect(EntityId.parse("Q901"), EntityId.parse("Q902"));
        wiki.delete(EntityId.parse("Q902"), false);
        wiki.setTime(null);
        WikiEvent edit = edit("Q900");
        stage.send(edit, wiki.delete(EntityId.parse("Q903"), false), create("Q904"));

        List<Fleet.Outcome> outcomes = export(today);
        assertThat(outcomes)
                .singleElement()
                .matches(outcome -> outcome.state() == Fleet.State.DONE && outcome.parts() > 1);
        Bootstraps.run(stage.settings(), false, outcomes.get(0).folder());
        Bootstraps.load(stage.settings());
        update("updater.start=1970-01-01");
        apply();

        assertThat(stream()).contains("diff Q900 " + edit.revision());
        assertThat(stage.compareWith(wiki)).isEqualTo(new Delta(Set.of(), Set.of()));

        Files.delete(Path.of(outcomes.get(0).folder(), "SHA256SUMS"));
        assertThatThrownBy(() -> Bootstraps.run(
                        stage.settings("bootstrap.dir=" + folder.resolve("other")),
                        false,
                        outcomes.get(0).folder()))
                .hasMessageContaining("an export that is not finished");
    }

    @Test
    void anEntityThatIsListedButNotServedFailsItsPart() throws Exception {
        wiki.setTime(Instant.now().minus(Duration.ofDays(3)));
        createMany(1, 3);
        stage.wiki()
                .intercept(
                        (request, normal) -> request.getRequestURI().getPath().endsWith("/Q2.ttl")
                                ? WikiServer.Reply.html(404, "Lagging")
                                : normal.get());

        assertThat(export(LocalDate.now(ZoneOffset.UTC)))
                .singleElement()
                .asString()
                .contains("state=failed", "although the wiki lists that revision");
    }

    @Test
    void aPartOfNothingButRedirectsThatTheWikiDoesNotServeHasThem() throws Exception {
        wiki.setTime(Instant.now().minus(Duration.ofDays(3)));
        createMany(1, 2);
        wiki.redirect(EntityId.parse("Q1"), EntityId.parse("Q2"));
        wiki.delete(EntityId.parse("Q2"), false);
        wiki.setTime(null);
        create("Q3");

        Fleet.Outcome outcome = export(LocalDate.now(ZoneOffset.UTC)).get(0);

        assertThat(outcome.gone()).isZero();
        assertThat(Bootstraps.run(stage.settings(), false, outcome.folder()).entities())
                .isOne();
    }

    private List<Fleet.Outcome> export(LocalDate date) throws Exception {
        try (Workshop workshop =
                new Workshop(stage.settings("export.part-size=10KB"), folder.toString(), (step, done, total) -> {})) {
            Fleet.Order order =
                    new Fleet.Order(List.of(Edition.Kind.RDF), date, Compression.GZIP, List.of(), false, null);
            return Exports.run(workshop, order, List.of(), null, outcome -> {});
        }
    }
}

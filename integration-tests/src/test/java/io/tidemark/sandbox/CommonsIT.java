package io.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.doctor.Check;
import io.tidemark.doctor.Doctor;
import io.tidemark.model.Site;
import io.tidemark.rdf.Delta;
import io.tidemark.rdf.Triple;
import io.tidemark.sandbox.wiki.Editor;
import io.tidemark.sandbox.wiki.SimulatedWiki;
import io.tidemark.sandbox.wiki.WikiServer;
import io.tidemark.store.verify.Difference;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** MediaInfo entities, which go by page id and use another wiki's properties. */
class CommonsIT extends OnStage {
    @Override
    Site site() {
        return SimulatedWiki.COMMONS;
    }

    @ParameterizedTest
    @ValueSource(strings = {"kafka", "recent-changes"})
    void goFromADumpThroughEditsDeletesAndRepairs(String source, @TempDir Path folder) throws Exception {
        Editor editor = new Editor(wiki, 11);
        IntStream.range(0, 80).forEach(unused -> stage.send(editor.act()));
        Bootstraps.run(stage.settings(), false, Bootstraps.dump(wiki, folder.resolve("dump.ttl")));
        Bootstraps.load(stage.settings());
        try (Pipeline pipeline = start("input.source=" + source)) {
            for (int round = 0; round < 4; round++) {
                IntStream.range(0, 40).forEach(unused -> stage.send(editor.act()));
                pipeline.updater().drain();
            }
            pipeline.settle();
            wiki.delete(wiki.entities().get(0), true);
            edit(wiki.entities().get(0).toString());
            assertThat(stage.marker().orElseThrow().conditions().fromDump()).isTrue();
            assertThat(repairWhatVerifyFinds(pipeline)).isPositive();
        }
        assertThat(stage.compareWith(wiki)).isEqualTo(new Delta(Set.of(), Set.of()));
        assertThat(differences(stage.settings("verify.rate=1000"), true)).isEmpty();
        assertThat(stream()).anyMatch(line -> line.startsWith("diff M"));
        assertThat(stage.storedTriples())
                .anyMatch(triple -> triple.subject().startsWith("<https://media.example/entity/M")
                        && triple.predicate().startsWith("<http://wikibase.example/prop/direct/"));
        new Doctor(
                        stage.settings("input.source=" + source),
                        check -> assertThat(check.status()).as(check.toString()).isEqualTo(Check.Status.OK))
                .run();
    }

    @Test
    void aFileWhoseOnlyStatementsWereRolledBackIsFoundByTheSweep() throws Exception {
        stage.send(create("M1"));
        update();
        apply();
        edit("M1");
        stage.wiki().intercept((request, normal) -> {
            WikiServer.Reply reply = normal.get();
            return new WikiServer.Reply(
                    reply.status(),
                    reply.headers(),
                    new String(reply.body(), UTF_8)
                            .replace("[\"mediainfo\"]", "[\"main\"]")
                            .getBytes(UTF_8));
        });
        assertThat(differences(stage.settings("verify.patience=0s"), false))
                .extracting(Difference::kind)
                .containsExactly(Difference.Kind.DELETED);
    }

    @Test
    void aFileThatWasMovedKeepsNoOldAddressThoughItsOldRevisionsAreServedWithTheNew() throws Exception {
        stage.send(create("M1"));
        update();
        stage.wiki().intercept((request, normal) -> {
            WikiServer.Reply reply = normal.get();
            return new WikiServer.Reply(
                    reply.status(),
                    reply.headers(),
                    new String(reply.body(), UTF_8)
                            .replace("image/jpeg", "image/png")
                            .getBytes(UTF_8));
        });
        stage.send(edit("M1"));
        update();
        apply();
        assertThat(stage.storedTriples())
                .extracting(Triple::object)
                .contains("\"image/png\"")
                .doesNotContain("\"image/jpeg\"");
    }
}

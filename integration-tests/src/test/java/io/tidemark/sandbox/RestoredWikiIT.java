package io.tidemark.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidemark.model.EntityId;
import io.tidemark.rdf.Delta;
import io.tidemark.rdf.WikiUris;
import io.tidemark.sandbox.wiki.Entity;
import io.tidemark.sandbox.wiki.SimulatedWiki;
import io.tidemark.store.sparql.EntityReader;
import io.tidemark.store.verify.Difference;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A wiki that has gone back to a backup, under everything that runs unattended. */
class RestoredWikiIT extends OnStage {
    @Test
    void convergesWithAReusedRevisionIdALostEditALostCreationAndAnEntityThatKeepsBeingEdited() throws Exception {
        wiki.setTime(Instant.now().minusSeconds(2));
        stage.send(createMany(1, 3));
        SimulatedWiki backup = wiki.backup();
        stage.send(edit("Q1"), edit("Q2"), create("Q4"));
        // Its revision is further ahead than the restored wiki will get.
        IntStream.range(0, 1000).forEach(unused -> wiki.save(Entity.empty(EntityId.parse("Q3"))));
        stage.send(create("Q3"));
        try (Pipeline pipeline = start("sparql.heartbeat=200ms")) {
            pipeline.settle();
            wiki.restore(backup);
            wiki.setTime(null);
            stage.send(edit("Q1"));
            EntityReader store =
                    new EntityReader(stage.store(), new WikiUris(wiki.site().conceptUri()));
            EntityId busy = EntityId.parse("Q3");

            try (Verifying verifying = new Verifying(stage, Duration.ofHours(1), "verify.patience=1s")) {
                await().pollInSameThread().pollInterval(Duration.ofMillis(500)).until(() -> {
                    stage.send(edit("Q3"));
                    pipeline.step();
                    return store.versions(List.of(busy)).getOrDefault(busy, Long.MAX_VALUE) < 1000;
                });
                await().pollInSameThread().untilAsserted(() -> {
                    pipeline.step();
                    assertThat(stage.compareWith(wiki)).isEqualTo(new Delta(Set.of(), Set.of()));
                });
                assertThat(verifying.differences())
                        .filteredOn(Difference::hasLostRevision)
                        .extracting(Difference::entity)
                        .contains(EntityId.parse("Q2"));
            }
        }
    }
}

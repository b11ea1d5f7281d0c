package io.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.model.Channel;
import io.tidemark.model.EntityId;
import io.tidemark.model.Message;
import io.tidemark.rdf.Terms;
import io.tidemark.rdf.Triple;
import io.tidemark.rdf.Vocabulary;
import io.tidemark.sandbox.wiki.Editor;
import io.tidemark.sandbox.wiki.Entity;
import io.tidemark.sandbox.wiki.Entity.Sitelink;
import io.tidemark.sandbox.wiki.Entity.Snak;
import io.tidemark.sandbox.wiki.Entity.Statement;
import io.tidemark.sandbox.wiki.Entity.ValueKind;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The consumer against Fuseki, on mutations that the test writes to Kafka itself. */
class ApplierIT extends OnStage {
    private static final Snak AMOUNT = new Snak(8, ValueKind.QUANTITY, "+1200");
    private final Publisher publisher = new Publisher(wiki);

    @ParameterizedTest
    @ValueSource(strings = {"1KB", "40KB", "4MB"})
    void anyHistoryInAnyBatchesLeavesTheWikiAndDeletingItLeavesNothing(String batchSize) {
        Editor editor = new Editor(wiki, batchSize.hashCode());
        for (int action = 0; action < 250; action++) {
            editor.act().forEach(event -> publisher.publish(event.entity()));
        }
        flush("sparql.batch-size=" + batchSize);
        stage.events(Channel.INCONSISTENCY).forEach(report -> publisher.reconcile(EntityId.parse(report.text("item"))));
        flush();
        assertExact();

        wiki.currentRevisions()
                .forEach(revision ->
                        publisher.publish(wiki.delete(revision.entity(), false).entity()));
        flush();
        assertThat(stage.storedTriples()).isEmpty();
    }

    @Test
    void aReconcileRemovesWhatIsStrayAndKeepsWhatIsShared() {
        save(with("Q1", AMOUNT));
        save(with("Q2", AMOUNT));
        flush();
        stage.store().update("INSERT DATA { <http://wikibase.example/entity/Q1> <urn:stray> 1.50 }");
        wiki.save(Entity.empty(EntityId.parse("Q1")));
        publisher.reconcile(EntityId.parse("Q1"));
        flush();
        assertExact();
    }

    @Test
    void aDiffOnAnotherBaseIsReportedAndOneAppliedAlreadyIsSkipped() {
        save(with("Q1", AMOUNT));
        save(with("Q1"));
        List<Message> first = publisher.take();
        send(first);
        send(first.subList(1, 2));
        flush();
        assertThat(audit.reports()).isZero();
        List<Triple> before = stage.storedTriples();

        save(with("Q1", AMOUNT));
        publisher.take();
        save(with("Q1"));
        flush();
        assertThat(stage.storedTriples()).containsExactlyInAnyOrderElementsOf(before);
        assertThat(stage.events(Channel.INCONSISTENCY))
                .singleElement()
                .matches(report -> report.text("inconsistency").equals("diff_on_wrong_base"));
    }

    @Test
    void aSitelinkThatChangesHandsWithinABatchNeedsNoRepair() {
        save(with("Q1").withSitelinks(List.of(new Sitelink("en", "Tide", true))));
        save(with("Q2"));
        flush();
        save(with("Q2").withSitelinks(List.of(new Sitelink("en", "Tide", false))));
        save(with("Q1"));
        flush();
        assertExact();
        assertThat(audit.reports()).isZero();
    }

    @Test
    void theLagTripleFollowsEditsButNotRepairs() {
        Instant edited = Instant.parse("2024-04-14T12:00:00Z");
        wiki.setTime(edited);
        save(with("Q1"));
        publisher.reconcile(EntityId.parse("Q1"));
        flush();
        assertThat(stage.store().all())
                .contains(new Triple("<http://wikibase.example>", Vocabulary.DATE_MODIFIED, Terms.dateTime(edited)));
    }

    @Test
    void anUnreadableMutationBecomesADeadLetterAndAReport() {
        send(List.of(new Message(Channel.MUTATION, "Q9", "{".getBytes(UTF_8), Map.of())));
        save(with("Q1", AMOUNT));
        flush();
        assertThat(stage.compareWith(wiki).isEmpty()).isTrue();
        assertThat(stage.events(Channel.DEAD_LETTER))
                .singleElement()
                .matches(letter -> letter.text("message").contains("offset 0: not JSON"));
        assertThat(stage.events(Channel.INCONSISTENCY))
                .singleElement()
                .matches(report -> report.text("item").equals("Q9"));
    }

    @Test
    void aPositionThatKafkaNoLongerHasIsRefused() throws Exception {
        save(with("Q1"));
        flush();
        save(with("Q2"));
        send(publisher.take());
        stage.expire(stage.installation().deployment().topic(Channel.MUTATION));
        assertThatThrownBy(this::apply)
                .hasMessageContaining("at offset 1 of")
                .hasMessageContaining("Kafka no longer has");
    }

    private static Entity with(String id, Snak... snaks) {
        return Entity.empty(EntityId.parse(id))
                .withStatements(Arrays.stream(snaks)
                        .map(snak -> new Statement(
                                UUID.nameUUIDFromBytes(snak.toString().getBytes(UTF_8)),
                                snak,
                                Entity.Rank.NORMAL,
                                List.of(),
                                List.of(List.of(AMOUNT))))
                        .toList());
    }

    private void save(Entity entity) {
        publisher.publish(wiki.save(entity).entity());
    }

    private void send(List<Message> messages) {
        stage.sendMessages(messages);
    }

    private void flush(String... overrides) {
        send(publisher.take());
        apply(overrides);
    }
}

package io.tidemark.model.report;

import io.tidemark.model.EntityId;
import io.tidemark.model.Json;
import io.tidemark.model.sequencing.Receipt;
import io.tidemark.model.sequencing.Ticket;

/** A receipt as the reconciler reads it. */
public record Answer(EntityId entity, Receipt receipt) {
    public static Answer read(Json event) {
        Receipt receipt = new Receipt(
                new Ticket(event.text("repair_id"), event.instant("as_of")),
                event.choice(Receipt.Outcome.class, "outcome"),
                event.optionalText("error").orElse(""),
                event.isTrue("already_deleted"));
        return new Answer(EntityId.parse(event.text("item")), receipt);
    }
}

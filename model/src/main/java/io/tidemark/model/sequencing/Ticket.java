package io.tidemark.model.sequencing;

import java.time.Instant;

/**
 * A repair that is owed a receipt.
 *
 * @param repairId the {@code meta.id} of its event
 */
public record Ticket(String repairId, Instant asOf) {}

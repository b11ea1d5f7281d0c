package io.tidemark.model.sequencing;

/**
 * The updater's answer to one repair event.
 *
 * @param error empty unless it failed
 */
public record Receipt(Ticket ticket, Outcome outcome, String error) {
    /** How a repair ended. */
    public enum Outcome {
        /** The entity was published whole. */
        DONE,
        FAILED,
        /** It was folded into a repair with a newer reading, whose receipt speaks for both. */
        SUPERSEDED,
        /** It was an unconfirmed deletion that no event has announced, so nothing was published. */
        UNANNOUNCED
    }
}

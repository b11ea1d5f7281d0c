package io.tidemark.server.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * How a client is spoken to.
 *
 * @param topic the {@code meta.topic} of its messages
 * @param typesStatements whether statement nodes get back their {@code rdf:type}, by which QLever finds them at a delete
 */
record Dialect(String topic, boolean typesStatements) {
    /** Its client takes only Wikimedia's topic names, and this one by default. */
    static final Dialect QLEVER = new Dialect("eqiad.rdf-streaming-updater.mutation", true);

    /** Writes an event at a served offset. */
    byte[] frame(ObjectNode event, long offset) {
        event.withObjectProperty("meta").put("topic", topic).put("partition", 0).put("offset", offset);
        ArrayNode id = event.arrayNode();
        id.addObject().put("topic", topic).put("partition", 0).put("offset", offset + 1);
        return ("event: message\nid: " + id + "\ndata: " + event + "\n\n").getBytes(UTF_8);
    }
}

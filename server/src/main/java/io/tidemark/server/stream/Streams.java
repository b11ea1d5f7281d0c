package io.tidemark.server.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidemark.config.Subgraph;
import io.tidemark.kafka.Installation;
import io.tidemark.model.Channel;
import io.tidemark.model.Deployment;
import io.tidemark.model.Json;
import io.tidemark.model.mutation.Chunk;
import io.tidemark.model.mutation.Operation;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Fields;

/** Serves each graph's stream. Every client has a thread, so one that is slow holds up only itself. */
public final class Streams implements AutoCloseable {
    /**
     * QLever ends a batch only at a message from the present second of its clock. The period is no whole second, so that
     * they do not all arrive at the end of one.
     */
    private static final Duration HEARTBEAT = Duration.ofMillis(700);

    private static final int BUFFER = 1 << 16;

    private final Map<String, Tail> tails = new TreeMap<>();
    private final Semaphore places;
    private volatile boolean closed;

    public Streams(Installation installation) {
        places = new Semaphore(installation.settings().serve().maxClients());
        for (Subgraph graph : installation.settings().graphs()) {
            tails.put(
                    "rdf-streaming-updater." + graph.stream() + ".v2",
                    new Tail(installation.kafka(), installation.deployment().writing(graph.stream())));
        }
    }

    /** Returns when the server stops, and throws when the client has gone. */
    public void serve(String name, Request request, Response response) throws IOException, InterruptedException {
        Tail tail = tails.get(name);
        if (tail == null) {
            throw new Refusal(
                    HttpStatus.BAD_REQUEST_400, "The streams here are " + String.join(", ", tails.keySet()) + ".");
        }
        if (!places.tryAcquire()) {
            response.getHeaders().put(HttpHeader.RETRY_AFTER, 5);
            throw new Refusal(HttpStatus.TOO_MANY_REQUESTS_429, "All of serve.max-clients streams are taken.");
        }
        try {
            Fields query = Request.extractQueryParameters(request);
            String client = Objects.requireNonNullElse(
                    query.getValue("client"),
                    String.valueOf(request.getHeaders().get(HttpHeader.USER_AGENT)));
            Dialect dialect = client.startsWith("qlever")
                    ? Dialect.QLEVER
                    : new Dialect(tail.deployment().topic(Channel.MUTATION), false);
            long from = new Resume(tail, dialect)
                    .offset(request.getHeaders().get("Last-Event-ID"), query.getValue("since"));
            response.getHeaders()
                    .put(HttpHeader.CONTENT_TYPE, "text/event-stream; charset=utf-8")
                    .put("X-Accel-Buffering", "no");
            send(tail, dialect, from, new BufferedOutputStream(Content.Sink.asOutputStream(response), BUFFER));
        } finally {
            places.release();
        }
    }

    private void send(Tail tail, Dialect dialect, long from, OutputStream out)
            throws IOException, InterruptedException {
        out.write(":ok\n\n".getBytes(UTF_8));
        out.flush();
        long offset = Slot.kafkaOffset(from);
        boolean whole = from <= Slot.DELETE.at(offset);
        Instant beat = Instant.now();
        while (!closed) {
            Tail.Page page = tail.from(offset, whole ? Duration.between(Instant.now(), beat) : HEARTBEAT);
            for (Served record : page.records()) {
                record.write(dialect, from, out);
                whole = record.endsMutation();
            }
            offset = page.next();
            if (page.atEnd() && !Instant.now().isBefore(beat)) {
                out.write(
                        whole
                                ? dialect.frame(canary(tail.deployment()), Slot.HEARTBEAT.at(offset))
                                : ":\n\n".getBytes(UTF_8));
                beat = Instant.now().plus(HEARTBEAT);
            }
            out.flush();
        }
    }

    private static ObjectNode canary(Deployment deployment) {
        Instant now = Instant.now();
        ObjectNode event = deployment
                .envelope(Chunk.SCHEMA, Channel.MUTATION, "heartbeat", now)
                .put("dt", Json.time(now))
                .put("entity_id", "Q0")
                .put("rev_id", 0)
                .put("operation", Operation.DIFF.wireName())
                .put("sequence", 0)
                .put("sequence_length", 1);
        event.withObjectProperty("meta").put("domain", Deployment.CANARY);
        return event;
    }

    @Override
    public void close() {
        closed = true;
        tails.values().forEach(Tail::close);
    }
}

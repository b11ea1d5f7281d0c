package io.tidemark.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.tidemark.model.Channel;
import io.tidemark.model.EntityId;
import io.tidemark.model.Json;
import io.tidemark.sandbox.wiki.WikiEvent;
import io.tidemark.services.Ports;
import io.tidemark.updater.embedded.EmbeddedUpdater;
import io.tidemark.updater.input.RecordParser;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against a server that keeps to the habits of Wikimedia's: ids by timestamp, cut connections, and 429. */
class EventStreamsIT extends OnStage {
    private static final List<String> TOPICS = List.of("east.page_change", "west.page_change");

    private record Logged(String topic, long timestamp, ObjectNode event) {}

    private final List<Logged> log = new CopyOnWriteArrayList<>();
    private final AtomicInteger connections = new AtomicInteger();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private volatile int messagesPerConnection = Integer.MAX_VALUE;
    private volatile boolean stalls;
    private HttpServer server;

    @BeforeEach
    void serve() throws IOException {
        server = HttpServer.create(new InetSocketAddress(Ports.ADDRESS, 0), 0);
        server.createContext("/stream", this::stream);
        server.setExecutor(threads);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
        threads.shutdownNow();
    }

    @Test
    void scenario28ADisconnectBetweenTwoMessagesOfOneMillisecondSkipsNeither() throws Exception {
        long time = System.currentTimeMillis();
        for (WikiEvent event : createMany(1, 6)) {
            log(TOPICS.get(0), time, event.toJson(wiki.site()));
        }
        messagesPerConnection = 3;
        update(settings());
        assertThat(connections).hasValueGreaterThan(3);
        assertThat(stream()).hasSize(6);

        log(TOPICS.get(1), time + 1, edit("Q1").toJson(wiki.site()));
        log(TOPICS.get(0), time, edit("Q2").toJson(wiki.site()));
        update(settings());
        apply();
        assertThat(stream())
                .as("after a restart, with a first event on the other topic")
                .hasSize(8);
        assertExact();
    }

    @Test
    void aStallInABacklogIsNotItsEnd() throws Exception {
        long time = System.currentTimeMillis() - 50_000;
        for (WikiEvent event : createMany(1, 6)) {
            log(TOPICS.get(0), time++, event.toJson(wiki.site()));
        }
        messagesPerConnection = 3;
        stalls = true;
        update(settings());
        assertThat(stream()).hasSize(6);
    }

    @Test
    void eventsThatExpireWhileTheJobIsDownAreADeadLetter() throws Exception {
        log(TOPICS.get(0), System.currentTimeMillis() - 50_000, create("Q1").toJson(wiki.site()));
        update(settings());
        log.clear();
        log(TOPICS.get(0), System.currentTimeMillis(), create("Q2").toJson(wiki.site()));
        update(settings());
        assertThat(stage.events(Channel.DEAD_LETTER))
                .singleElement()
                .matches(letter -> letter.text("message").contains(RecordParser.GAP));
    }

    @Test
    void anEndlessMessageEndsItsConnection() throws Exception {
        AtomicInteger cut = new AtomicInteger();
        server.createContext("/endless", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            try (OutputStream out = exchange.getResponseBody()) {
                out.write("data: ".getBytes(UTF_8));
                for (byte[] letters = "x".repeat(10_000).getBytes(UTF_8); ; ) {
                    out.write(letters);
                }
            } finally {
                cut.incrementAndGet();
            }
        });
        try (EmbeddedUpdater updater = EmbeddedUpdater.start(stage.settings(
                settings()[0], settings()[1].replace("/stream", "/endless"), "wiki.max-response-size=1MB"))) {
            updater.superviseUntil(() -> cut.get() > 2);
            assertThat(updater.health().restarts()).isZero();
        }
    }

    @Test
    void readsTheOlderStreamsAndSetsAsideWhatIsNoEvent() throws Exception {
        for (WikiEvent event :
                List.of(create("Q1"), create("Q2"), edit("Q1"), wiki.delete(EntityId.parse("Q2"), true))) {
            ObjectNode older = Json.object()
                    .put("page_namespace", 120)
                    .put("page_title", "Item:" + event.entity())
                    .put("rev_id", event.revision())
                    .put("rev_parent_id", event.parent());
            older.putObject("meta")
                    .put("domain", wiki.site().domain())
                    .put("dt", event.time().toString())
                    .put(
                            "stream",
                            event.kind() == WikiEvent.Kind.SUPPRESS
                                    ? "mediawiki.page-suppress"
                                    : "mediawiki.revision-create");
            log(TOPICS.get(0), System.currentTimeMillis(), Json.write(older));
        }
        log(
                TOPICS.get(1),
                System.currentTimeMillis(),
                "{\"meta\": {\"dt\": \"2024-04-14T12:00:00Z\"}}".getBytes(UTF_8));
        update(settings());
        apply();
        assertExact();
        assertThat(stage.events(Channel.DEAD_LETTER))
                .isNotEmpty()
                .allMatch(letter -> letter.text("message").contains("meta.domain is missing"));
        assertThatThrownBy(() -> update(
                        "input.source=event-streams",
                        "input.stream-url=" + stage.wiki().url() + "/nothing"))
                .hasMessageContaining("Check input.stream-url");
    }

    private String[] settings() {
        return new String[] {
            "input.source=event-streams",
            "input.stream-url=http://" + Ports.LOOPBACK + ":"
                    + server.getAddress().getPort() + "/stream",
            "updater.start=" + Instant.now().minusSeconds(60),
            "wiki.timeout=2s"
        };
    }

    private void log(String topic, long timestamp, byte[] json) throws IOException {
        ObjectNode event = (ObjectNode) new ObjectMapper().readTree(json);
        event.withObjectProperty("meta").put("topic", topic).put("partition", 0).put("offset", log.size());
        log.add(new Logged(topic, timestamp, event));
    }

    /** Only the first real connection is cut short, and the next is refused. */
    private void stream(HttpExchange exchange) throws IOException {
        try (exchange) {
            int number = connections.incrementAndGet();
            exchange.getResponseHeaders().set("Content-Type", "text/event-stream");
            exchange.sendResponseHeaders(number == 3 ? 429 : 200, 0);
            String query = exchange.getRequestURI().getQuery();
            if (number == 3 || query == null) {
                return;
            }
            Map<String, Long> from = new HashMap<>();
            String lastId = exchange.getRequestHeaders().getFirst("Last-Event-ID");
            if (lastId == null) {
                TOPICS.forEach(topic -> from.put(topic, Long.parseLong(query.replace("since=", ""))));
            } else {
                Json.readList(lastId).forEach(entry -> from.put(entry.text("topic"), entry.countOrZero("timestamp")));
            }
            Map<String, Long> sent = new HashMap<>();
            OutputStream out = exchange.getResponseBody();
            out.write(":ok\n\n".getBytes(UTF_8));
            for (Logged logged : log.stream()
                    .filter(each -> each.timestamp() >= from.getOrDefault(each.topic(), Long.MAX_VALUE))
                    .limit(number == 2 ? messagesPerConnection : Integer.MAX_VALUE)
                    .toList()) {
                sent.put(logged.topic(), logged.timestamp() + 1);
                ArrayNode id = Json.object().arrayNode();
                TOPICS.forEach(topic -> id.addObject()
                        .put("topic", topic)
                        .put("partition", 0)
                        .put(sent.containsKey(topic) ? "timestamp" : "offset", sent.getOrDefault(topic, -1L)));
                out.write(("event: message\nid: " + id + "\ndata: " + logged.event() + "\n\n").getBytes(UTF_8));
            }
            out.flush();
            if (number != 2 || stalls) {
                Thread.currentThread().join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

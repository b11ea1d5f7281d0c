package io.tidemark.benchmarks;

import static java.util.Objects.requireNonNull;

import io.tidemark.rdf.Delta;
import io.tidemark.sandbox.Audit;
import io.tidemark.sandbox.Downstream;
import io.tidemark.sandbox.Sandbox;
import io.tidemark.sandbox.Stage;
import io.tidemark.sandbox.service.StallingProxy;
import io.tidemark.sandbox.wiki.Editor;
import io.tidemark.sandbox.wiki.SimulatedWiki;
import io.tidemark.sandbox.wiki.WikiEvent;
import io.tidemark.sandbox.wiki.WikiServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;

/**
 * The updater, the reconciler and the consumer as processes, for half an hour of edits, deletes, restores and merges under
 * random faults. They are killed only in the first sixth, so that a leak has the rest in which to show.
 */
final class Soak implements AutoCloseable {
    private static final Duration LENGTH = Duration.ofMinutes(30);
    private static final Duration BETWEEN_ACTIONS = Duration.ofMillis(100);
    private static final List<String> PARTS = List.of("update", "apply", "reconcile --every 5s");

    private final Random random = new Random(1);
    private final Map<String, Process> running = new HashMap<>();
    private final Sandbox sandbox;
    private final StallingProxy s3;
    private final Stage stage;
    private final Editor editor;
    private final Path settings;
    private final List<WikiEvent> unsent = new ArrayList<>();
    private int faults;
    private int events;
    private int exits;

    private Soak(Sandbox sandbox, SimulatedWiki wiki) throws IOException {
        this.sandbox = sandbox;
        this.s3 = new StallingProxy(sandbox.backend().s3Endpoint());
        this.stage = sandbox.mainStage(wiki, "checkpoints.s3.endpoint=" + s3.address());
        this.editor = new Editor(wiki, 1);
        this.settings = sandbox.folder().resolve("tidemark.yaml");
        stage.writeSettings(settings);
    }

    static void measure(Path folder, Consumer<Figure> figures) throws Exception {
        SimulatedWiki wiki = new SimulatedWiki();
        try (Sandbox sandbox = new Sandbox(folder);
                Soak soak = new Soak(sandbox, wiki)) {
            soak.suffer(LENGTH.dividedBy(6), true);
            soak.suffer(LENGTH.dividedBy(3), false);
            Map<String, Double> halfway = soak.memory();
            soak.suffer(LENGTH.dividedBy(2), false);
            soak.memory()
                    .forEach((part, megabytes) -> figures.accept(Figure.of(
                                    "Soak: peak memory of " + part + ", end against middle",
                                    megabytes / requireNonNull(halfway.get(part)),
                                    "times",
                                    "%.0f MB".formatted(megabytes))
                            .atMost(1.15)));
            figures.accept(Figure.of("Soak: processes that exited by themselves", soak.exits, "", "")
                    .atMost(0.0));
            soak.kill("reconcile --every 5s");
            soak.kill("apply");
            try (Downstream downstream = new Downstream(soak.stage.installation())) {
                downstream.settle(soak::awaitUpdater);
            }
            Delta delta = soak.stage.compareWith(wiki);
            figures.accept(Figure.of(
                            "Soak: triples in which store and wiki differ",
                            delta.added().size() + delta.removed().size(),
                            "",
                            "of %,d, after %,d events and %d faults"
                                    .formatted(soak.stage.storedTriples().size(), soak.events, soak.faults))
                    .atMost(0.0));
            figures.accept(Figure.of(
                            "Soak: mutations on a wrong base",
                            new Audit(soak.stage).brokenLinks().size(),
                            "",
                            "")
                    .atMost(0.0));
        }
    }

    private void suffer(Duration length, boolean withKills) throws Exception {
        for (Instant end = Instant.now().plus(length); Instant.now().isBefore(end); faults++) {
            for (String part : PARTS) {
                if (!running.containsKey(part) || !running.get(part).isAlive()) {
                    exits += running.containsKey(part) ? 1 : 0;
                    ProcessBuilder command = Launcher.command(
                            Pattern.compile(" ").splitAsStream(part).toArray());
                    command.command().addAll(List.of("-c", settings.toString()));
                    running.put(
                            part,
                            command.redirectErrorStream(true)
                                    .redirectOutput(ProcessBuilder.Redirect.appendTo(
                                            settings.resolveSibling("soak.log").toFile()))
                                    .start());
                }
            }
            edit(20, true);
            int seconds = 1 + random.nextInt(40);
            switch (random.nextInt(withKills ? 8 : 4)) {
                case 0 -> {
                    s3.stall();
                    edit(seconds, true);
                    s3.resume();
                }
                case 1 -> {
                    sandbox.backend().stopKafka();
                    edit(seconds, false);
                    sandbox.backend().resumeKafka();
                }
                case 2 -> {
                    int status = random.nextBoolean() ? 503 : 429;
                    stage.wiki().intercept((request, normal) -> WikiServer.Reply.html(status, "Away"));
                    edit(seconds, true);
                    stage.wiki().behave();
                }
                case 3 -> {
                    edit(seconds, false);
                    Collections.shuffle(unsent, random);
                    unsent.addAll(List.copyOf(unsent.subList(0, unsent.size() / 2)));
                }
                default -> kill(PARTS.get(random.nextInt(PARTS.size())));
            }
        }
        edit(1, true);
    }

    /** Events that are not sent now are sent later. */
    private void edit(int seconds, boolean send) throws InterruptedException {
        for (Instant end = Instant.now().plusSeconds(seconds);
                Instant.now().isBefore(end);
                Thread.sleep(BETWEEN_ACTIONS.toMillis())) {
            unsent.addAll(editor.act());
            if (send) {
                stage.send(unsent);
                events += unsent.size();
                unsent.clear();
            }
        }
    }

    private Map<String, Double> memory() {
        return running.entrySet().stream()
                .collect(Collectors.toMap(
                        part -> part.getKey().replaceFirst(" .*", ""),
                        part -> Usage.peakMegabytes(part.getValue().toHandle())));
    }

    private void awaitUpdater() {
        Instant now = Instant.now();
        Awaitility.await()
                .atMost(Duration.ofMinutes(5))
                .until(() -> stage.marker().orElseThrow().completeThrough().isAfter(now));
    }

    private void kill(String part) {
        requireNonNull(running.remove(part)).destroyForcibly().onExit().join();
    }

    @Override
    public void close() throws IOException {
        List.copyOf(running.keySet()).forEach(this::kill);
        try (s3) {
            stage.close();
        }
    }
}

package io.tidemark.sandbox.drill;

import io.tidemark.model.Channel;
import io.tidemark.sandbox.Pipeline;
import io.tidemark.sandbox.service.Backend;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/** The only broker goes away while transactions are being written. */
final class BrokerRestart {
    private BrokerRestart() {}

    static void run(Rehearsal rehearsal) throws Exception {
        Backend backend = rehearsal.sandbox().backend();
        // The second outage is longer than a commit waits, so the job has to restart and find out whether it took
        // effect.
        try (Scene scene = rehearsal.scene(
                        "The broker restarts",
                        "kafka.transaction-timeout=10s",
                        "kafka.properties.max.block.ms=8000",
                        "updater.allowed-lateness=5min");
                Pipeline pipeline = rehearsal.start(scene)) {
            for (Duration down : List.of(Duration.ZERO, rehearsal.seconds(45, 10))) {
                scene.load().during(() -> {
                    long before = scene.commits();
                    rehearsal.await("commits under load", () -> scene.commits() >= before + 3);
                    rehearsal.say("it is down for " + down.toSeconds() + " s");
                    backend.stopKafka();
                    try {
                        Thread.sleep(down.toMillis());
                    } finally {
                        backend.resumeKafka();
                    }
                });
            }
            pipeline.settle();
            List<Long> numbers = scene.stage().events(Channel.PROGRESS).stream()
                    .map(marker -> marker.count("number"))
                    .toList();
            rehearsal.check(
                    "every transaction is committed once, in order",
                    numbers.size() + " markers, up to number " + numbers.get(numbers.size() - 1) + "; "
                            + pipeline.updater().health().restarts() + " restarts",
                    numbers.equals(
                            LongStream.rangeClosed(1, numbers.size()).boxed().toList()));
            rehearsal.checkExactUnaided(scene);
        }
    }
}

package io.tidemark.sandbox.drill;

import io.tidemark.model.Channel;
import io.tidemark.sandbox.Pipeline;
import io.tidemark.sandbox.wiki.WikiServer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** The wiki fails in three ways in a row, while its events keep coming. */
final class WikiOutage {
    private static final int MAX_PENDING = 50;

    private WikiOutage() {}

    static void run(Rehearsal rehearsal) throws Exception {
        Duration length = rehearsal.seconds(60, 4);
        Map<String, WikiServer.Interceptor> outages = new LinkedHashMap<>();
        outages.put("hangs", (request, normal) -> {
            Thread.sleep(length.multipliedBy(2).toMillis());
            return WikiServer.Reply.html(504, "Gateway timeout");
        });
        outages.put("answers 503", (request, normal) -> WikiServer.Reply.html(503, "Service unavailable"));
        outages.put(
                "answers 429",
                (request, normal) ->
                        WikiServer.Reply.html(429, "Too many requests").with("Retry-After", "1"));
        String timeout = "wiki.timeout=" + rehearsal.seconds(15, 1).toSeconds() + "s";
        try (Scene scene = rehearsal.scene("The wiki is down", "updater.max-pending=" + MAX_PENDING, timeout);
                Pipeline pipeline = rehearsal.start(scene)) {
            scene.load().run(Duration.ofSeconds(2), pipeline::step);
            for (Map.Entry<String, WikiServer.Interceptor> outage : outages.entrySet()) {
                rehearsal.say("it " + outage.getKey() + " for " + length.toSeconds() + " s");
                long commits = scene.commits();
                long requests = scene.stage().wiki().requests();
                scene.stage().wiki().intercept(outage.getValue());
                scene.load().burst(4 * MAX_PENDING);
                scene.load().run(length, pipeline::step);
                rehearsal.await(
                        "the job to try the wiki again",
                        () -> scene.stage().wiki().requests() > requests);

                long during = scene.commits() - commits;
                rehearsal.check(
                        "checkpoints go on while it " + outage.getKey(),
                        during + " checkpoints; " + (scene.stage().wiki().requests() - requests)
                                + " requests to the wiki",
                        during >= 2);
            }
            rehearsal.say("it is back");
            scene.stage().wiki().behave();
            pipeline.settle();
            long held = scene.stage().events(Channel.PROGRESS).stream()
                    .mapToLong(marker -> marker.count("pending"))
                    .max()
                    .orElseThrow();
            rehearsal.check(
                    "memory stays flat: the job holds at most updater.max-pending",
                    held + " of " + MAX_PENDING + " entities at most",
                    held <= MAX_PENDING);
            rehearsal.checkNone(
                    "the job does not restart", pipeline.updater().health().restarts(), "restarts");
            rehearsal.checkExactUnaided(scene);
        }
    }
}

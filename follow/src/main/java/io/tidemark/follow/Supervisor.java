package io.tidemark.follow;

import io.tidemark.model.TidemarkException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs parts on threads of their own, and starts each again when it fails. */
final class Supervisor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
    private static final Duration PAUSE = Duration.ofSeconds(3);

    /** Works until interrupted, or returns to be run again. */
    interface Part {
        void run() throws Exception;
    }

    private final ExecutorService threads = Executors.newCachedThreadPool();

    void keepRunning(String name, Part part) {
        threads.execute(() -> {
            while (!threads.isShutdown()) {
                try {
                    runOnce(name, part);
                    Thread.sleep(PAUSE.toMillis());
                } catch (InterruptedException e) {
                    LOG.debug("The {} ends", name, e);
                }
            }
        });
    }

    private void runOnce(String name, Part part) {
        try {
            part.run();
        } catch (Exception e) {
            if (!threads.isShutdown()) {
                LOG.warn("The {} has stopped, and starts again: {}", name, TidemarkException.reason(e));
            }
        }
    }

    @Override
    public void close() throws InterruptedException {
        threads.shutdownNow();
        threads.awaitTermination(15, TimeUnit.SECONDS);
    }
}

package io.tidemark.cli;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Lets a command that runs until it is stopped close what it has opened: a signal interrupts it, and waits for it. */
final class Shutdown {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final CountDownLatch FINISHED = new CountDownLatch(1);
    private static volatile boolean requested;

    private Shutdown() {}

    static void interruptOnSignal() {
        Thread command = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            requested = true;
            if (FINISHED.getCount() > 0) {
                command.interrupt();
            }
            try {
                FINISHED.await(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }));
    }

    static boolean isRequested() {
        return requested;
    }

    static void exit(int status) {
        System.out.flush();
        FINISHED.countDown();
        System.exit(status);
    }
}

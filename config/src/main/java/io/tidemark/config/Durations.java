package io.tidemark.config;

import java.time.Duration;

/** Lengths of time for people. */
public final class Durations {
    private Durations() {}

    /** In the one unit that suits it, rounded down. */
    public static String brief(Duration time) {
        if (time.toSeconds() < 2) {
            return time.toMillis() + " ms";
        }
        if (time.toMinutes() < 2) {
            return time.toSeconds() + " s";
        }
        if (time.toHours() < 2) {
            return time.toMinutes() + " min";
        }
        return time.toDays() < 2 ? time.toHours() + " h" : time.toDays() + " days";
    }
}

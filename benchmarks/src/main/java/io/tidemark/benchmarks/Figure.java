package io.tidemark.benchmarks;

import org.jspecify.annotations.Nullable;

/**
 * One measurement.
 *
 * @param atMost its target; null if it has none
 * @param note the reference, or what else a reader needs
 */
record Figure(
        String name, double value, String unit, @Nullable Double atMost, String note) {
    boolean isMissed() {
        return atMost != null && !(value <= atMost);
    }

    @Override
    public String toString() {
        String target = atMost == null ? "" : "%s <= %s".formatted(isMissed() ? "MISSED" : "met", number(atMost));
        return "%-52s %9s %-8s %-14s %s".formatted(name, number(value), unit, target, note);
    }

    private static String number(double value) {
        return value == Math.rint(value) ? "%,.0f".formatted(value) : "%.3g".formatted(value);
    }
}

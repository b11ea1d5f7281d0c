package io.tidemark.benchmarks;

import org.jspecify.annotations.Nullable;

/**
 * One measurement.
 *
 * @param target what it should be, in words; empty if it has no target
 * @param note the reference, or what else a reader needs
 */
record Figure(String name, double value, String unit, String target, boolean missed, String note) {
    static Figure of(String name, double value, String unit, String note) {
        return new Figure(name, value, unit, "", false, note);
    }

    Figure atMost(@Nullable Double limit) {
        return limit == null ? this : new Figure(name, value, unit, "<= " + number(limit), !(value <= limit), note);
    }

    Figure atLeast(double limit) {
        return new Figure(name, value, unit, ">= " + number(limit), !(value >= limit), note);
    }

    @Override
    public String toString() {
        String verdict = target.isEmpty() ? "" : (missed ? "MISSED " : "met ") + target;
        return "%-56s %8s %-6s %-15s %s".formatted(name, number(value), unit, verdict, note);
    }

    private static String number(double value) {
        return value == Math.rint(value) || value >= 1000 ? "%,.0f".formatted(value) : "%.3g".formatted(value);
    }
}

package io.tidemark.exporter.content;

import io.tidemark.model.BadInputException;
import java.io.Serializable;
import java.time.Instant;
import java.util.Comparator;
import java.util.HexFormat;

/** Where a revision stands in an export: by page, then time, then id. */
public record RowKey(long page, long seconds, long revision) implements Comparable<RowKey>, Serializable {
    public static final RowKey FIRST = new RowKey(0, 0, 0);

    private static final Comparator<RowKey> ORDER = Comparator.comparingLong(RowKey::page)
            .thenComparingLong(RowKey::seconds)
            .thenComparingLong(RowKey::revision);
    private static final int DIGITS = 12;

    /** As text that sorts alike. */
    public String sortable() {
        HexFormat hex = HexFormat.of();
        return hex.toHexDigits(page, DIGITS) + hex.toHexDigits(seconds, DIGITS) + hex.toHexDigits(revision, DIGITS);
    }

    public static RowKey of(String sortable) {
        return new RowKey(
                HexFormat.fromHexDigitsToLong(sortable, 0, DIGITS),
                HexFormat.fromHexDigitsToLong(sortable, DIGITS, 2 * DIGITS),
                HexFormat.fromHexDigitsToLong(sortable, 2 * DIGITS, 3 * DIGITS));
    }

    /** Refuses numbers that no wiki has. */
    public static RowKey checked(long page, Instant time, long revision) {
        if (page < 1
                || revision < 1
                || time.isBefore(Instant.EPOCH)
                || (page | revision | time.getEpochSecond()) >>> (4 * DIGITS) != 0) {
            throw new BadInputException(
                    "page " + page + " and revision " + revision + " of " + time + " are out of range");
        }
        return new RowKey(page, time.getEpochSecond(), revision);
    }

    @Override
    public int compareTo(RowKey other) {
        return ORDER.compare(this, other);
    }
}

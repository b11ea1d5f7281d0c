package io.tidemark.store.verify;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a comparison has come to.
 *
 * @param checked entities compared
 * @param changing those that were being edited meanwhile, and are left to the stream
 * @param differences by kind
 */
public record Tally(long checked, long changing, Map<Difference.Kind, Long> differences) {
    public static final Tally NOTHING = new Tally(0, 0, Map.of());

    public long total() {
        return differences.values().stream().mapToLong(Long::longValue).sum();
    }

    Tally plus(long moreChecked, long moreChanging, List<Difference> found) {
        Map<Difference.Kind, Long> all = new TreeMap<>(differences);
        found.forEach(difference -> all.merge(difference.kind(), 1L, Long::sum));
        return new Tally(checked + moreChecked, changing + moreChanging, all);
    }
}

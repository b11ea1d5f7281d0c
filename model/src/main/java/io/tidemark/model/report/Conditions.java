package io.tidemark.model.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidemark.model.Json;
import java.time.Instant;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * What a marker tells beside how far the updater has got.
 *
 * @param gap when the updater last found that it had missed events; every later marker repeats it
 * @param fromDump whether the stream goes on from a dump, and so cannot fill an empty store
 * @param outage why the wiki cannot be asked for entities at present
 */
public record Conditions(
        @Nullable Instant gap, boolean fromDump, @Nullable String outage) {
    public static final Conditions NONE = new Conditions(null, false, null);

    public static Conditions gapAt(Instant time) {
        return new Conditions(time, false, null);
    }

    /** Those that the next marker inherits. */
    public Conditions lasting() {
        return new Conditions(gap, fromDump, null);
    }

    public Conditions and(Conditions other) {
        return new Conditions(
                ObjectUtils.max(gap, other.gap), fromDump || other.fromDump, outage == null ? other.outage : outage);
    }

    void write(ObjectNode marker) {
        if (gap != null) {
            marker.put("gap", Json.time(gap));
        }
        if (fromDump) {
            marker.put("from_dump", true);
        }
        if (outage != null) {
            marker.put("outage", outage);
        }
    }

    static Conditions read(Json marker) {
        return new Conditions(
                marker.optionalInstant("gap").orElse(null),
                marker.isTrue("from_dump"),
                marker.optionalText("outage").orElse(null));
    }
}

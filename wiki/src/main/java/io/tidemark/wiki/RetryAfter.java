package io.tidemark.wiki;

import java.time.Duration;
import java.time.Instant;
import org.apache.commons.lang3.compare.ComparableUtils;
import org.apache.hc.client5.http.utils.DateUtils;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpResponse;

/** How long a server asks to be left alone. */
public final class RetryAfter {
    private static final Duration LONGEST = Duration.ofMinutes(10);

    private RetryAfter() {}

    /** Zero if it does not say. */
    public static Duration of(HttpResponse head) {
        Header header = head.getFirstHeader(HttpHeaders.RETRY_AFTER);
        Instant date = DateUtils.parseStandardDate(head, HttpHeaders.RETRY_AFTER);
        Duration asked = Duration.ZERO;
        if (date != null) {
            asked = Duration.between(Instant.now(), date);
        } else if (header != null && header.getValue().matches("\\d{1,9}")) {
            asked = Duration.ofSeconds(Long.parseLong(header.getValue()));
        }
        return asked.isNegative() ? Duration.ZERO : ComparableUtils.min(asked, LONGEST);
    }
}

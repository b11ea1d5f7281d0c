package io.tidemark.updater.feed;

import com.launchdarkly.eventsource.ConnectStrategy;
import com.launchdarkly.eventsource.EventSource;
import io.tidemark.config.WikiSettings;
import java.net.URI;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One request for server-sent events. The library never closes the answer, which would keep its connection. */
final class StreamConnection implements AutoCloseable {
    private final EventSource events;
    private okhttp3.@Nullable Response answer;

    StreamConnection(WikiSettings settings, URI url, @Nullable String lastEventId) {
        long timeout = settings.timeout().toMillis();
        events = new EventSource.Builder(ConnectStrategy.http(url)
                        .clientBuilderActions(client -> client.addInterceptor(chain -> {
                            answer = chain.proceed(chain.request());
                            return answer;
                        }))
                        .header("User-Agent", settings.userAgent())
                        .connectTimeout(timeout, TimeUnit.MILLISECONDS)
                        .readTimeout(timeout, TimeUnit.MILLISECONDS))
                .lastEventId(lastEventId)
                .build();
    }

    /** Closing this, from any thread, ends a read that waits. */
    EventSource events() {
        return events;
    }

    @Override
    public void close() {
        events.close();
        if (answer != null) {
            answer.close();
        }
    }
}

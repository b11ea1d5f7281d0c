package io.tidemark.updater.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.launchdarkly.eventsource.ConnectStrategy;
import com.launchdarkly.eventsource.EventSource;
import com.launchdarkly.eventsource.MessageEvent;
import com.launchdarkly.eventsource.StreamException;
import com.launchdarkly.eventsource.StreamIOException;
import io.tidemark.config.WikiSettings;
import io.tidemark.wiki.RetryAfter;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;
import okio.ForwardingSource;
import okio.Okio;
import okio.Source;
import org.jspecify.annotations.Nullable;

/** One request for server-sent events. The library never closes the answer, which would keep its connection. */
final class StreamConnection implements AutoCloseable {
    private final EventSource events;
    private long unfinished;
    private @Nullable Response answer;

    StreamConnection(WikiSettings settings, URI url, @Nullable String lastEventId) {
        long timeout = settings.timeout().toMillis();
        events = new EventSource.Builder(ConnectStrategy.http(url)
                        .clientBuilderActions(client -> client.addInterceptor(chain -> {
                            Response whole = chain.proceed(chain.request());
                            answer = whole;
                            ResponseBody body = requireNonNull(whole.body());
                            return whole.newBuilder()
                                    .body(ResponseBody.create(
                                            Okio.buffer(limited(
                                                    body.source(),
                                                    settings.maxResponseSize().bytes())),
                                            body.contentType(),
                                            -1))
                                    .build();
                        }))
                        .header("User-Agent", settings.userAgent())
                        .connectTimeout(timeout, TimeUnit.MILLISECONDS)
                        .readTimeout(timeout, TimeUnit.MILLISECONDS))
                .lastEventId(lastEventId)
                .build();
    }

    /** The library would hold a message of any size. */
    private Source limited(Source source, long limit) {
        return new ForwardingSource(source) {
            @Override
            public long read(Buffer into, long count) throws IOException {
                long read = super.read(into, count);
                unfinished += read;
                if (unfinished > limit) {
                    throw new IOException("a message is larger than wiki.max-response-size");
                }
                return read;
            }
        };
    }

    /** Nothing if the server has been silent for {@code wiki.timeout}. */
    Optional<StreamMessage> read() throws StreamException {
        unfinished = 0;
        try {
            MessageEvent message = events.readMessage();
            if (!message.getEventName().equals(MessageEvent.DEFAULT_EVENT_NAME)) {
                throw new StreamIOException(new IOException("it sent an event of the type " + message.getEventName()));
            }
            return Optional.of(StreamMessage.of(
                    message.getData().getBytes(UTF_8), Objects.toString(message.getLastEventId(), "[]")));
        } catch (StreamIOException e) {
            if (e.getIOException() instanceof SocketTimeoutException) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** How long the server, in refusing, has asked to be left alone. */
    Duration retryAfter() {
        return answer == null ? Duration.ZERO : RetryAfter.of(Objects.toString(answer.header("Retry-After"), ""));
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

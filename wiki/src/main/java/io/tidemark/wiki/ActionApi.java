package io.tidemark.wiki;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.config.WikiSettings;
import io.tidemark.model.BadInputException;
import io.tidemark.model.Json;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sends queries to {@code api.php}, and turns its ways of failing into {@link WikiException}s. */
final class ActionApi {
    private final Transport transport;
    private final String address;

    ActionApi(Transport transport, WikiSettings settings) {
        this.transport = transport;
        this.address = settings.server() + settings.apiPath() + "?action=query&format=json&formatversion=2&";
    }

    /** Runs a query, and gives the reader its answer and the wiki's clock. */
    <T> CompletableFuture<T> query(String parameters, BiFunction<Json, Instant, T> reader) {
        URI url = URI.create(address + parameters + "&curtimestamp=1");
        return transport.get(url).thenApply(answer -> {
            try {
                Json json = Json.read(answer.body());
                if (json.has("error")) {
                    String code = json.text("error", "code");
                    throw new WikiException(
                            kind(code),
                            url + " answered " + code + ": "
                                    + json.optionalText("error", "info").orElse(""),
                            answer.retryAfter());
                }
                Instant clock = json.optionalInstant("curtimestamp")
                        .or(answer::date)
                        .orElseThrow(() -> new BadInputException("it does not tell the time"));
                return reader.apply(json, clock);
            } catch (BadInputException e) {
                throw new WikiException(
                        WikiException.Kind.UNUSABLE, url + " is not a MediaWiki API answer: " + e.getMessage());
            }
        });
    }

    private static WikiException.Kind kind(String code) {
        if (code.equals("maxlag") || code.equals("ratelimited")) {
            return WikiException.Kind.THROTTLED;
        }
        return code.startsWith("internal_api_error") ? WikiException.Kind.UNAVAILABLE : WikiException.Kind.UNUSABLE;
    }

    static String list(Stream<String> values) {
        return URLEncoder.encode(values.collect(Collectors.joining("|")), UTF_8);
    }
}

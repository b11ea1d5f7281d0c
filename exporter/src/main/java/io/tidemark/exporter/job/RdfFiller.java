package io.tidemark.exporter.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.config.WikiSettings;
import io.tidemark.model.BadInputException;
import io.tidemark.model.EntityId;
import io.tidemark.model.Json;
import io.tidemark.model.Site;
import io.tidemark.wiki.Page;
import io.tidemark.wiki.Patience;
import io.tidemark.wiki.Sites;
import io.tidemark.wiki.WikiClient;
import io.tidemark.wiki.WikiException;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Each entity's Turtle as the wiki serves it, after a dump's header. */
final class RdfFiller implements Filler {
    private static final String PREFIX = "@prefix ";

    private final WikiClient wiki;
    private final String conceptUri;
    private final Instant begun;
    private String prefixes = "";

    RdfFiller(WikiSettings settings, int connections, Instant begun) {
        Site site = Sites.discover(settings);
        this.wiki = new WikiClient(settings, site, connections);
        this.conceptUri = site.conceptUri();
        this.begun = begun;
    }

    @Override
    public void fill(List<Piece> pieces, PartFile part) throws IOException {
        List<Optional<String>> served =
                pieces.parallelStream().map(this::turtle).toList();
        served.stream()
                .flatMap(Optional::stream)
                .filter(turtle -> turtle.startsWith(PREFIX))
                .findFirst()
                .ifPresent(turtle -> prefixes = turtle.lines()
                        .takeWhile(line -> line.startsWith(PREFIX))
                        .collect(Collectors.joining("\n")));
        String header = prefixes + "\n\nwikibase:Dump a schema:Dataset ;\n\tschema:dateModified \"" + Json.time(begun)
                + "\"^^xsd:dateTime .\n\n";
        for (int i = 0; i < pieces.size(); i++) {
            String turtle = served.get(i).orElse(null);
            if (turtle == null || prefixes.isEmpty()) {
                part.skipGone(pieces.get(i).key());
            } else {
                part.add(
                        pieces.get(i).key(),
                        (part.isEmpty() ? header : "").getBytes(UTF_8),
                        (turtle + "\n").getBytes(UTF_8),
                        false);
            }
        }
    }

    /** Nothing for a revision that is deleted or hidden by now, or of a file without an entity. */
    private Optional<String> turtle(Piece piece) {
        EntityId entity = EntityId.parse(new String(piece.pageStart(), UTF_8));
        long revision = piece.key().revision();
        try {
            String turtle = new String(Patience.await(() -> wiki.turtle(entity, revision)), UTF_8);
            if (!turtle.startsWith(PREFIX) || !turtle.contains("schema:version \"" + revision + '"')) {
                throw new BadInputException(wiki.turtleUrl(entity, revision) + " is not the Turtle of that revision");
            }
            return Optional.of(turtle);
        } catch (WikiException e) {
            if (e.kind() != WikiException.Kind.NOT_FOUND) {
                throw e;
            }
            return redirect(entity, revision);
        }
    }

    /** A redirect whose target is deleted is a 404, although its page exists. */
    private Optional<String> redirect(EntityId entity, long revision) {
        Page page = Patience.await(() -> wiki.peek(entity))
                .filter(latest -> latest.revision() == revision)
                .orElse(null);
        if (page == null) {
            return Optional.empty();
        }
        if (!page.redirect()) {
            throw new BadInputException(
                    wiki.turtleUrl(entity, revision) + " is not found, although the wiki lists that revision");
        }
        return Patience.await(() -> wiki.redirectTarget(entity))
                .map(target -> """
                        data:%2$s a schema:Dataset ;
                        \tschema:about <%1$s%2$s> ;
                        \tschema:version "%3$s"^^xsd:integer ;
                        \tschema:dateModified "%4$s"^^xsd:dateTime .

                        <%1$s%2$s> owl:sameAs <%1$s%5$s> .
                        """.formatted(conceptUri, entity, revision, page.modified(), target));
    }

    @Override
    public void close() {
        wiki.close();
    }
}

package io.tidemark.rdf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidemark.model.BadInputException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the terms of a {@link PlainScan}. It gives exactly what Jena gives, or nothing. */
final class PlainParser {
    private static final int HEADERS_KEPT = 16;
    private static final Cache<ByteBuffer, Optional<Map<String, String>>> HEADERS = Caffeine.newBuilder()
            .maximumSize(HEADERS_KEPT)
            .executor(Runnable::run)
            .build();

    private final byte[] text;
    private final Map<String, String> prefixes;
    private final Profile profile;
    private boolean plain = true;

    private PlainParser(byte[] text, Map<String, String> prefixes, Profile profile) {
        this.text = text;
        this.prefixes = prefixes;
        this.profile = profile;
    }

    /** A document without prefixes of its own has the {@code known} ones, which must have come from {@link #prefixes}. */
    static Optional<Turtle> parse(byte[] text, Map<String, String> known, Profile profile) {
        return PlainScan.of(text).flatMap(scan -> {
            Optional<Map<String, String>> prefixes = scan.header().hasRemaining()
                    ? prefixes(scan.header()).filter(own -> own.keySet().containsAll(known.keySet()))
                    : Optional.of(known);
            return prefixes.flatMap(all -> new PlainParser(text, all, profile).read(scan));
        });
    }

    /** A header's prefixes, if it holds nothing else and each ends where a name's last segment starts. */
    static Optional<Map<String, String>> prefixes(ByteBuffer header) {
        byte[] bytes = new byte[header.remaining()];
        header.get(bytes);
        return HEADERS.get(ByteBuffer.wrap(bytes), unused -> {
            try {
                Turtle turtle = Turtle.parse(Turtle.decode(bytes));
                return turtle.triples().isEmpty()
                        ? Optional.of(turtle.prefixes()).filter(PlainParser::arePlain)
                        : Optional.empty();
            } catch (BadInputException e) {
                return Optional.empty();
            }
        });
    }

    static boolean arePlain(Map<String, String> prefixes) {
        return prefixes.values().stream()
                .allMatch(
                        iri -> iri.chars().allMatch(Terms::isIriCharacter) && (iri.endsWith("/") || iri.endsWith("#")));
    }

    private Optional<Turtle> read(PlainScan scan) {
        List<Triple> triples = new ArrayList<>(scan.count());
        String subject = "";
        String predicate = "";
        for (int triple = 0; plain && triple < scan.count(); triple++) {
            if (isNew(scan, triple, PlainScan.SUBJECT)) {
                subject = node(scan.start(triple, PlainScan.SUBJECT), scan.end(triple, PlainScan.SUBJECT));
            }
            if (isNew(scan, triple, PlainScan.PREDICATE)) {
                int start = scan.start(triple, PlainScan.PREDICATE);
                int end = scan.end(triple, PlainScan.PREDICATE);
                predicate = end == start + 1 ? Vocabulary.TYPE : iri(start, end);
            }
            int start = scan.start(triple, PlainScan.OBJECT);
            int end = scan.end(triple, PlainScan.OBJECT);
            triples.add(new Triple(subject, predicate, text[start] == '"' ? literal(start, end) : node(start, end)));
        }
        return plain ? Optional.of(new Turtle(triples, prefixes)) : Optional.empty();
    }

    private static boolean isNew(PlainScan scan, int triple, int term) {
        return triple == 0 || scan.start(triple, term) != scan.start(triple - 1, term);
    }

    private String node(int start, int end) {
        return text[start] == '_' && text[start + 1] == ':' && text[start + 2] != '-'
                ? ascii(start, end)
                : iri(start, end);
    }

    private String iri(int start, int end) {
        if (text[start] == '<') {
            return utf8(start, end);
        }
        int colon = start;
        while (colon < end && text[colon] != ':') {
            colon++;
        }
        String namespace = colon == end || text[colon + 1] == '-' ? null : prefixes.get(ascii(start, colon));
        return namespace == null ? giveUp() : '<' + namespace + ascii(colon + 1, end) + '>';
    }

    private String literal(int start, int end) {
        int quote = end - 1;
        while (text[quote] != '"') {
            quote--;
        }
        String written = utf8(start + 1, quote);
        if (written.indexOf('\\') >= 0 || written.indexOf('\r') >= 0) {
            return escaped(utf8(start, end));
        }
        String language = "";
        String datatype = Terms.XSD_STRING;
        if (quote + 1 < end && text[quote + 1] == '@') {
            language = language(quote + 2, end);
        } else if (quote + 1 < end) {
            // A language may follow a datatype in a scan, but not in Turtle.
            String iri = text[end - 1] == '>' || ascii(quote, end).indexOf('@') < 0 ? iri(quote + 3, end) : giveUp();
            datatype = iri.substring(1, iri.length() - 1);
            plain &= text[quote + 3] != '<' || text[end - 1] == '>';
        }
        return Terms.literal(profile.lexicalForm(written, datatype), language, datatype);
    }

    /** Letters, and then any groups of letters and digits, each after a hyphen. */
    private String language(int start, int end) {
        boolean inFirstGroup = true;
        for (int i = start; i < end; i++) {
            inFirstGroup &= text[i] != '-';
            plain &= text[i] == '-'
                    ? i > start && text[i - 1] != '-' && i < end - 1
                    : text[i] != '_' && !(inFirstGroup && Character.isDigit(text[i]));
        }
        return start < end ? ascii(start, end) : giveUp();
    }

    /** Escapes are rare, and Jena reads that one term. */
    private String escaped(String literal) {
        try {
            Map<String, String> needed = literal.contains("\"^^") ? prefixes : Map.of();
            return Turtle.parse("<s:> <p:> " + literal + " .", needed, profile)
                    .triples()
                    .get(0)
                    .object();
        } catch (BadInputException e) {
            return giveUp();
        }
    }

    private String ascii(int start, int end) {
        return new String(text, start, end - start, ISO_8859_1);
    }

    /** A replacement character may stand for bytes that are not UTF-8. */
    private String utf8(int start, int end) {
        String decoded = new String(text, start, end - start, UTF_8);
        plain &= decoded.indexOf('\uFFFD') < 0;
        return decoded;
    }

    private String giveUp() {
        plain = false;
        return "<>";
    }
}

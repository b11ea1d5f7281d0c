package io.tidemark.store.sparql;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.tidemark.rdf.Terms;
import io.tidemark.rdf.Triple;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.function.Consumer;

/** Streams the rows of a SPARQL JSON result with the variables {@code s}, {@code p} and {@code o}, as triples. */
final class Results {
    private static final JsonFactory JSON = new JsonFactory();

    private Results() {}

    /** Returns how many rows there were. A row without {@code p} gets the given predicate. */
    static long read(InputStream answer, String predicate, Consumer<Triple> rows) throws IOException {
        try (JsonParser parser = JSON.createParser(answer)) {
            parser.nextToken();
            enter(parser, "results");
            enter(parser, "bindings");
            long count = 0;
            for (; parser.nextToken() == JsonToken.START_OBJECT; count++) {
                String[] terms = {"", predicate, ""};
                for (String variable = parser.nextFieldName(); variable != null; variable = parser.nextFieldName()) {
                    terms[variable.equals("s") ? 0 : variable.equals("p") ? 1 : 2] = term(parser);
                }
                rows.accept(new Triple(terms[0], terms[1], terms[2]));
            }
            return count;
        }
    }

    private static void enter(JsonParser parser, String field) throws IOException {
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            if (name.equals(field)) {
                return;
            }
            parser.skipChildren();
        }
        throw new JsonParseException(parser, "no " + field);
    }

    private static String term(JsonParser parser) throws IOException {
        String type = "";
        String value = "";
        String language = "";
        String datatype = "";
        parser.nextToken();
        for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
            String text = Objects.toString(parser.nextTextValue(), "");
            switch (field) {
                case "type" -> type = text;
                case "value" -> value = text;
                case "xml:lang" -> language = text;
                case "datatype" -> datatype = text;
                default -> parser.skipChildren();
            }
        }
        return switch (type) {
            case "uri" -> Terms.iri(value);
            case "bnode" -> "_:" + value;
            default -> Terms.literal(value, language, datatype);
        };
    }
}

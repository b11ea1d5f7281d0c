package io.tidemark.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Reads a YAML file into dotted keys and the text of their values, which only the key's type may interpret. */
final class SettingsFile {
    private static final YAMLFactory YAML = YAMLFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(YAMLParser.Feature.EMPTY_STRING_AS_NULL)
            .build();

    /** One value, and where it was given. */
    record Entry(String key, String text, String place) {}

    private final Path file;
    private final YAMLParser parser;
    private final List<Entry> entries = new ArrayList<>();

    private SettingsFile(Path file, YAMLParser parser) {
        this.file = file;
        this.parser = parser;
    }

    static List<Entry> read(Path file) {
        // SnakeYAML's reader takes the encoding from a byte order mark.
        try (InputStream bytes = Files.newInputStream(file);
                YAMLParser parser = YAML.createParser(new org.yaml.snakeyaml.reader.UnicodeReader(bytes))) {
            return new SettingsFile(file, parser).documents();
        } catch (NoSuchFileException e) {
            throw new SettingsException("the settings file " + file + " does not exist");
        } catch (JsonProcessingException e) {
            // SnakeYAML's full message quotes the line, which may hold a secret.
            if (e.getCause() instanceof MarkedYAMLException marked) {
                throw new SettingsException(file + " line "
                        + (marked.getProblemMark().getLine() + 1) + " is not YAML: " + marked.getProblem());
            }
            throw new SettingsException(
                    e.getCause() != null && e.getCause().getCause() instanceof CharacterCodingException
                            ? file + " is not UTF-8; save it as UTF-8"
                            : file + " is not usable YAML: "
                                    + e.getOriginalMessage().lines().findFirst().orElse(""));
        } catch (IOException e) {
            throw new SettingsException("cannot read the settings file " + file + ": " + e.getMessage());
        }
    }

    private List<Entry> documents() throws IOException {
        while (parser.nextToken() != null) {
            if (parser.currentToken() == JsonToken.START_OBJECT) {
                section("");
            } else if (parser.currentToken() != JsonToken.VALUE_NULL) {
                throw new SettingsException(place() + ": expected settings such as 'wiki: {url: ...}'");
            }
        }
        return entries;
    }

    private void section(String prefix) throws IOException {
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String key = prefix + parser.currentName();
            String place = place();
            JsonToken token = parser.nextToken();
            if (token == JsonToken.START_OBJECT) {
                section(key + ".");
            } else if (token == JsonToken.START_ARRAY) {
                StringJoiner elements = new StringJoiner(",");
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    elements.add(scalar(key));
                }
                entries.add(new Entry(key, elements.toString(), place));
            } else {
                entries.add(new Entry(key, token == JsonToken.VALUE_NULL ? "" : scalar(key), place));
            }
        }
    }

    private String scalar(String key) throws IOException {
        if (parser.isCurrentAlias() || !parser.currentToken().isScalarValue()) {
            throw new SettingsException(place() + ": " + key + " takes plain values, not aliases or nested lists");
        }
        return parser.getText();
    }

    private String place() {
        return file + " line " + parser.currentTokenLocation().getLineNr();
    }
}

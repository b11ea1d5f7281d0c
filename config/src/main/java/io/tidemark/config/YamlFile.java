package io.tidemark.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Opens a YAML file, and says in one line what is wrong with it. */
final class YamlFile {
    private static final YAMLFactory YAML = YAMLFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(YAMLParser.Feature.EMPTY_STRING_AS_NULL)
            .build();

    /** Makes something of the file's tokens. */
    interface Content<T> {
        T read(YAMLParser parser) throws IOException;
    }

    private YamlFile() {}

    static <T> T read(Path file, String kind, Content<T> content) {
        // SnakeYAML's reader takes the encoding from a byte order mark.
        try (InputStream bytes = Files.newInputStream(file);
                YAMLParser parser = YAML.createParser(new UnicodeReader(bytes))) {
            return content.read(parser);
        } catch (NoSuchFileException e) {
            throw new SettingsException("the " + kind + " " + file + " does not exist");
        } catch (JsonProcessingException e) {
            throw new SettingsException(file + problem(e));
        } catch (IOException e) {
            throw new SettingsException("cannot read the " + kind + " " + file + ": " + e.getMessage());
        }
    }

    /** The parser's own messages quote the file, which may hold a secret. */
    private static String problem(JsonProcessingException failure) {
        Throwable cause = failure.getCause();
        if (cause instanceof MarkedYAMLException marked) {
            Mark start = Objects.requireNonNullElse(marked.getContextMark(), marked.getProblemMark());
            Mark end = marked.getProblemMark();
            boolean openQuote = String.valueOf(marked.getContext()).contains("quoted scalar");
            return " line " + ((openQuote ? start : end).getLine() + 1) + " is not YAML: "
                    + (openQuote
                            ? "a quote is not closed, or a backslash within double quotes is not doubled"
                            : marked.getProblem().contains("(TAB)")
                                    ? "indent with spaces, not tabs"
                                    : "it fails at column " + (end.getColumn() + 1)
                                            + ". Check the indentation, that a space follows each key's colon, and that a value with punctuation is in quotes");
        }
        if (cause != null && cause.getCause() instanceof CharacterCodingException) {
            return " is not UTF-8; save it as UTF-8";
        }
        if (cause instanceof ReaderException reader) {
            return " has a control character at position " + (reader.getPosition() + 1)
                    + "; remove it, or save the file as UTF-8";
        }
        return failure.getOriginalMessage().startsWith("Duplicate field")
                ? " line " + failure.getLocation().getLineNr()
                        + ": this key is already set in its section; keep one of them"
                : " is not usable YAML";
    }
}

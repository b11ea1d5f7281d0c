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
import org.yaml.snakeyaml.error.MarkedYAMLException;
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
            throw new SettingsException("cannot read the " + kind + " " + file + ": " + e.getMessage());
        }
    }
}

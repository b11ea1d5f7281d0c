package io.tidemark.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.text.StringSubstitutor;

/** The {@code ${env:NAME}} and {@code ${file:PATH}} in a setting's value. */
record References(Map<String, String> environment) {
    private static final int LARGEST_FILE = 1 << 20;

    /** An assignment as it may be saved. */
    static String inPlaceOfSecret(String assignment) {
        String key = SettingsLoader.canonical(assignment.substring(0, assignment.indexOf('=')));
        Declaration declaration = Declaration.ALL.get(key);
        boolean isSecret = declaration == null
                ? key.matches("(?i).*(password|jaas|secret).*")
                : declaration.type() == Secret.class;
        return isSecret && !assignment.matches("[^=]*=\\s*(\\$\\{[^}]*})?\\s*")
                ? key + "=${env:TIDEMARK_" + key.replaceAll("\\W", "_").toUpperCase(Locale.ROOT) + "}"
                : assignment;
    }

    String expand(SettingsFile.Entry entry) {
        return new StringSubstitutor(reference -> lookUp(entry.place() + ": " + entry.key(), reference))
                .setValueDelimiter(null)
                .setDisableSubstitutionInValues(true)
                .replace(entry.text());
    }

    private String lookUp(String subject, String reference) {
        String name = reference.substring(reference.indexOf(':') + 1);
        if (reference.startsWith("env:")) {
            return Optional.ofNullable(environment.get(name))
                    .orElseThrow(() -> new SettingsException(
                            subject + " needs the environment variable " + name + ", which is not set"));
        }
        SettingsException.check(
                reference.startsWith("file:"),
                subject + " has a ${...} that is neither ${env:NAME} nor ${file:PATH}; write $${ for a literal ${");
        try (InputStream in = Files.newInputStream(Path.of(name))) {
            byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
            SettingsException.check(
                    bytes.length <= LARGEST_FILE,
                    subject + " takes the whole of " + name + " as its value, and that is over 1 MB");
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString()
                    .replaceAll("\\A\\uFEFF|[\\r\\n]+\\z", "");
        } catch (IOException e) {
            throw new SettingsException(subject + " needs the file " + name + ", which cannot be read as UTF-8 text");
        }
    }
}

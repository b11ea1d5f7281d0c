package io.tidemark.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Saves settings for other commands to read. */
public final class SettingsWriter {
    private SettingsWriter() {}

    /** Writes {@code KEY=VALUE} assignments as YAML, the later of two for one key. Only its owner can read the file. */
    public static void write(List<String> assignments, Path file) throws IOException {
        YAMLMapper yaml = new YAMLMapper();
        ObjectNode root = yaml.createObjectNode();
        Map<String, String> values = new LinkedHashMap<>();
        for (String assignment : assignments) {
            int equals = assignment.indexOf('=');
            values.put(SettingsLoader.canonical(assignment.substring(0, equals)), assignment.substring(equals + 1));
        }
        values.forEach((key, value) -> {
            int dot = key.indexOf('.');
            if (!value.isBlank()) {
                (dot < 0 ? root : root.withObjectProperty(key.substring(0, dot))).put(key.substring(dot + 1), value);
            }
        });
        Path draft = Files.createTempFile(file.toAbsolutePath().resolveSibling(""), ".settings", null);
        yaml.writeValue(draft.toFile(), root);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
}

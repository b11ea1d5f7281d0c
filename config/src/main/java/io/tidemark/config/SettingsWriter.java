package io.tidemark.config;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Saves settings for other commands to read. */
public final class SettingsWriter {
    private SettingsWriter() {}

    /** Writes {@code KEY=VALUE} assignments as YAML, the later of two for one key. */
    public static void write(List<String> assignments, Path file) throws IOException {
        YAMLMapper yaml = new YAMLMapper();
        ObjectNode root = yaml.createObjectNode();
        for (String assignment : assignments) {
            int equals = assignment.indexOf('=');
            int dot = assignment.lastIndexOf('.', equals);
            ObjectNode section = dot < 0
                    ? root
                    : root.withObject("/" + assignment.substring(0, dot).replace('.', '/'));
            section.put(assignment.substring(dot + 1, equals), assignment.substring(equals + 1));
        }
        yaml.writeValue(file.toFile(), root);
    }
}

package io.tidemark.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import io.tidemark.model.EntityId;
import java.time.Instant;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Prints a command's report, for people or as one line of JSON. */
final class Output {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(names = "--json", description = "Prints the report as JSON.")
    private boolean json;

    void print(Object report, String forPeople) {
        command.commandLine().getOut().println(json ? toJson(report) : forPeople.stripTrailing());
    }

    private static String toJson(Object report) {
        SimpleModule asText = new SimpleModule()
                .addSerializer(Instant.class, ToStringSerializer.instance)
                .addSerializer(EntityId.class, ToStringSerializer.instance);
        return new ObjectMapper()
                .registerModule(asText)
                .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
                .configure(EnumFeature.WRITE_ENUMS_TO_LOWERCASE, true)
                .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .valueToTree(report)
                .toString();
    }
}

package io.tidemark.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Prints a command's report, for people or as JSON. */
final class Output {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(names = "--json", description = "Prints the report as JSON.")
    private boolean json;

    void print(Object report, String forPeople) throws JsonProcessingException {
        command.commandLine()
                .getOut()
                .println(
                        json
                                ? new ObjectMapper()
                                        .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                                        .writeValueAsString(report)
                                : forPeople.stripTrailing());
    }
}

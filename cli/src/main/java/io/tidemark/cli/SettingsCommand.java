package io.tidemark.cli;

import io.tidemark.config.SettingsReference;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "settings", description = "Prints the reference of all settings.")
final class SettingsCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Option(names = "--types", description = "Prints only each key's type and default, as YAML.")
    private boolean types;

    @Override
    public void run() {
        command.commandLine()
                .getOut()
                .println((types ? SettingsReference.yaml() : SettingsReference.markdown()).stripTrailing());
    }
}

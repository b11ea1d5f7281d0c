package io.tidemark.cli;

import io.tidemark.config.SettingsReference;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "settings", description = "Prints the reference of all settings.")
final class SettingsCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Override
    public void run() {
        command.commandLine().getOut().println(SettingsReference.markdown().stripTrailing());
    }
}

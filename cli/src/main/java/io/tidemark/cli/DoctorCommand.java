package io.tidemark.cli;

import io.tidemark.doctor.Check;
import io.tidemark.doctor.Doctor;
import io.tidemark.updater.SettingsOptions;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "doctor",
        description = "Checks the settings and every dependency, and exits 1 if one fails. It changes nothing.")
final class DoctorCommand implements Callable<Integer> {
    @Mixin
    private SettingsOptions settings;

    @Mixin
    private Output output;

    private boolean failed;

    @Override
    public Integer call() {
        new Doctor(settings.load(), check -> {
                    failed |= check.status() == Check.Status.FAILED;
                    String text = check.found() + (check.mend().isEmpty() ? "" : " -> " + check.mend());
                    output.print(
                            check,
                            Table.of(List.of(
                                    List.of("%-7s".formatted(check.status()), "%-12s".formatted(check.name()), text))));
                })
                .run();
        return failed ? Tidemark.FAILED : 0;
    }
}

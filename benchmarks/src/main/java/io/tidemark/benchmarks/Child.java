package io.tidemark.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.config.Settings;
import io.tidemark.config.SettingsLoader;
import io.tidemark.kafka.Installation;
import io.tidemark.model.Json;
import io.tidemark.model.TidemarkException;
import io.tidemark.sandbox.Sandbox;
import io.tidemark.sandbox.Stage;
import io.tidemark.sandbox.service.Jvm;
import io.tidemark.wiki.Sites;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs the measured part of a benchmark in a JVM of its own, with a cap on its heap. */
final class Child {
    private Child() {}

    /** Returns the JSON that the class's {@code main} prints. */
    static Json run(Class<?> main, String heap, Sandbox sandbox, Stage stage) throws IOException, InterruptedException {
        Path settings = sandbox.folder().resolve("tidemark.yaml");
        stage.writeSettings(settings);
        Process process = Jvm.command(
                        entry -> true,
                        List.of(
                                "-Xmx" + heap,
                                "-XX:+ExitOnOutOfMemoryError",
                                "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                                main.getName(),
                                settings.toString()))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        byte[] result = process.getInputStream().readAllBytes();
        if (process.waitFor() != 0) {
            throw new TidemarkException(main.getSimpleName() + " failed: " + new String(result, UTF_8));
        }
        return Json.read(result);
    }

    static Installation installation(String[] arguments) {
        Settings settings = SettingsLoader.load(Path.of(arguments[0]), List.of());
        return new Installation(settings, Sites.discover(settings.wiki()));
    }
}

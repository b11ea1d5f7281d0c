package io.tidemark.benchmarks;

import java.util.ArrayList;
import java.nio.file.Files;
import com.fasterxml.jackson.databind.node.ObjectNode;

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
        return run(main, heap, settings.toString());
}

static Json run(Class<?> main, String heap, String... arguments) throws IOException, InterruptedException {
List<String> command = new ArrayList<>(List.of("@" + System.getProperty("tidemark.jvm-options"), "-Xmx" + heap, "-XX:+ExitOnOutOfMemoryError", "-Dorg.slf4j.simpleLogger.defaultLogLevel=off", main.getName()));
command.addAll(List.of(arguments));
Process process = Jvm.command(entry -> true, command).redirectError(ProcessBuilder.Redirect.INHERIT)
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

/** This process's CPU time and its peak resident memory, which only Linux tells. */
static ObjectNode usage() throws IOException {
 String peak = Files.readString(Path.of("/proc/self/status")).replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1");
 return Json.object().put("cpu_millis", ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis()).put("peak_bytes", Long.parseLong(peak) * 1024);
}
}

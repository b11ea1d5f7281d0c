package io.tidemark.deployment;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** A program that has run to its end. */
public record Program(int status, String output) {

    public static Program run(ProcessBuilder command) {
        try {
            Process process = command.redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Program(process.waitFor(), output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Skips the test, and says so, if the program is not on the path. */
    public static void assumeInstalled(String name) {
        boolean found = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv("PATH"))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, name)));
        if (!found) {
            assertThat(Boolean.getBoolean("tidemark.peers"))
                    .as("-Dtidemark.peers needs " + name)
                    .isFalse();
            System.err.println("SKIPPED: " + name + " is not on the path, so the checks that need it do not run.");
        }
        org.junit.jupiter.api.Assumptions.assumeTrue(found, name + " is not on the path");
    }

    public String succeeded() {
        assertThat(status).as(output).isZero();
        return output;
    }
}

package io.tidemark.deployment;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The archive that the build makes, unpacked outside the checkout. */
record Distribution(Path home) {
    static Distribution unpack(Path folder) throws IOException {
        Path home = Files.createDirectory(folder.resolve("unpacked"));
        try (Stream<Path> built = Files.list(Path.of("cli/target"))) {
            Path archive = built.filter(file -> file.toString().endsWith(".tar.gz"))
                    .findFirst()
                    .orElseThrow();
            Program.run(new ProcessBuilder(
                            "tar", "-xzf", archive.toString(), "-C", home.toString(), "--strip-components=1"))
                    .succeeded();
        }
        return new Distribution(home);
    }

    Path launcher() {
        return home.resolve("bin/tidemark");
    }

    ProcessBuilder command(List<String> arguments) {
        ProcessBuilder process =
                new ProcessBuilder(Stream.concat(Stream.of(launcher().toString()), arguments.stream())
                        .toList());
        process.environment().remove("FLINK_PLUGINS_DIR");
        return process.directory(home.getParent().toFile());
    }
}

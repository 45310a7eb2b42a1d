package io.skewctl.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** A run of one of the project's shell scripts. */
record Script(int status, String out, String err) {

    /** Copies a file of the project to the same place under another root. */
    static Path copy(String name, Path root) throws IOException {
        Path target = root.resolve(name);
        Files.createDirectories(target.getParent());
        return Files.copy(Path.of("..", name), target, StandardCopyOption.COPY_ATTRIBUTES);
    }

    /** Writes a stand-in for a program. */
    static void write(Path file, String body) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    static Script run(Map<String, String> environment, String stdin, String... command)
            throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(environment);
        Process process = builder.start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(stdin.getBytes(StandardCharsets.UTF_8));
        }
        String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Script(process.waitFor(), out, err);
    }
}

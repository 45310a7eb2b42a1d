package io.skewctl.cli.output;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skewctl.core.report.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFileTest {
    @TempDir
    Path directory;

    @Test
    void replacesAFileAndKeepsItsPermissionsAndLinks() throws IOException {
        Path file = Files.writeString(directory.resolve("plan.json"), "old");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(directory.resolve("latest.json"), file);

        OutputFile.check(link, List.of()).write("new");

        assertThat(file).hasContent("new");
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("plan.json", "latest.json");
    }

    @Test
    void refusesAnInputUnderAnyName() throws IOException {
        Path input = Files.writeString(directory.resolve("dump.json"), "{}");
        Path link = Files.createSymbolicLink(directory.resolve("alias.json"), input);

        assertThatThrownBy(() -> OutputFile.check(link, List.of(input))).hasMessageContaining("overwrite the input");
        assertThatThrownBy(() -> OutputFile.check(input, List.of(directory)))
                .hasMessageContaining("overwrite the input");
    }

    @Test
    void refusesWhatCannotBeAFile() {
        assertThatThrownBy(() -> OutputFile.check(directory, List.of())).hasMessageEndingWith("it is a directory");
        assertThatThrownBy(() -> OutputFile.check(directory.resolve("no/such.json"), List.of()))
                .isInstanceOf(InputException.class)
                .hasMessageEndingWith("its directory does not exist");
    }
}

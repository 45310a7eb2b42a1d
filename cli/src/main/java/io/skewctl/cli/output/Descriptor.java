package io.skewctl.cli.output;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A file that this process already has open, named as {@code /dev/stdout} or {@code /dev/fd/3}.
 *
 * @param entry its entry in the system's directory of descriptors
 */
record Descriptor(Path entry) {

    private static final Pattern DIRECTORY =
            Pattern.compile("/dev/fd|/proc/" + ProcessHandle.current().pid() + "(/task/\\d+)?/fd");

    /** Follows links one at a time, since the last leads on to the open file under its ordinary name. */
    static Optional<Descriptor> behind(Path path) throws IOException {
        if (!Files.exists(path)) {
            return Optional.empty();
        }
        Path directory =
                Objects.requireNonNull(path.toAbsolutePath().getParent()).toRealPath();
        if (DIRECTORY.matcher(directory.toString()).matches()) {
            return Optional.of(new Descriptor(path));
        }
        return Files.isSymbolicLink(path) ? behind(directory.resolve(Files.readSymbolicLink(path))) : Optional.empty();
    }

    boolean isStdout() {
        return entry.endsWith("1");
    }

    /** A number that the shell did not open may be one of the JVM's own files, which it only reads. */
    boolean isOpenForWriting() throws IOException {
        return Files.getPosixFilePermissions(entry, LinkOption.NOFOLLOW_LINKS)
                .contains(PosixFilePermission.OWNER_WRITE);
    }
}

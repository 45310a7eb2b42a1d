package io.skewctl.core.load;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks the files of a directory that are worth parsing, by their paths alone. */
final class SnapshotFiles {
    private static final Pattern DATA_FILE = Pattern.compile("(?i)[^.].*\\.(json|jsonl|yaml|yml)");

    /** Where {@code oc adm must-gather} and {@code oc adm inspect} put a resource, as a list or one file each. */
    private static final Pattern GATHERED = Pattern.compile(
            ".*/(?:cluster-scoped-resources|namespaces/([^/]+))/(core|apps|batch|policy|[^/.]+\\.[^/]+)/([^/.]+)(?:/[^/]+)?\\.yaml");

    private static final Pattern GATHERED_NAMESPACE = Pattern.compile(".*/namespaces/([^/]+)/\\1\\.yaml");
    private static final Pattern GATHERED_POD = Pattern.compile(".*/namespaces/[^/]+/pods/([^/]+)/\\1\\.yaml");

    private static final Set<String> RESOURCES = Arrays.stream(Kind.values())
            .map(kind -> (kind.group().isEmpty() ? "core" : kind.group()) + "/" + kind.resource())
            .collect(Collectors.toSet());

    private SnapshotFiles() {}

    /** The files to read, in a fixed order. Links are listed but not followed. */
    static List<Path> under(Path directory) throws IOException {
        Path real = directory.toRealPath();
        List<Path> files;
        try (Stream<Path> walk = Files.find(
                real,
                Integer.MAX_VALUE,
                (path, attributes) -> isData(path) && (attributes.isRegularFile() || attributes.isSymbolicLink()))) {
            files = walk.sorted().toList();
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
        boolean mustGather = files.stream().anyMatch(SnapshotFiles::isGathered);
        Set<Path> all = new HashSet<>(files);
        return files.stream()
                .filter(file -> !mustGather || mattersInMustGather(file, all))
                .map(file -> directory.resolve(real.relativize(file)))
                .toList();
    }

    /** Whether the file lies in a must-gather, even if it was named on its own. */
    static boolean isGathered(Path file) {
        String path = slashed(file);
        return GATHERED.matcher(path).matches() || GATHERED_POD.matcher(path).matches();
    }

    /** Whether the file is a namespace's pods in a {@code kubectl cluster-info dump} that lacks {@code -A}. */
    static boolean isDefaultClusterInfo(Path file) {
        return file.endsWith("pods.json")
                && Files.exists(file.resolveSibling("replication-controllers.json"))
                && !Files.exists(file.resolveSibling("../kube-public"), LinkOption.NOFOLLOW_LINKS);
    }

    private static boolean isData(Path file) {
        return DATA_FILE.matcher(String.valueOf(file.getFileName())).matches();
    }

    private static boolean mattersInMustGather(Path file, Set<Path> all) {
        String path = slashed(file);
        if (GATHERED_POD.matcher(path).matches()) {
            return !all.contains(file.resolveSibling("../../core/pods.yaml").normalize());
        }
        Matcher place = GATHERED.matcher(path);
        if (!place.matches()) {
            return GATHERED_NAMESPACE.matcher(path).matches();
        }
        if (place.group(3).equals(Kind.CONFIG_MAP.resource())) {
            // The other namespaces' ConfigMaps outweigh all the pods.
            return String.valueOf(place.group(1)).contains("scheduler");
        }
        return RESOURCES.contains(place.group(2) + "/" + place.group(3));
    }

    private static String slashed(Path file) {
        return file.toAbsolutePath().normalize().toString().replace('\\', '/');
    }
}

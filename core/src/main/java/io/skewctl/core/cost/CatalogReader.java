package io.skewctl.core.cost;

import io.skewctl.core.document.Documents;
import io.skewctl.core.report.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads a catalog as spreadsheets save it: any separator, decimal mark and letter case, with title and blank rows. */
public final class CatalogReader {
    private static final List<String> REQUIRED = List.of("instanceType", "cpu", "memoryGiB", "pricePerHour");
    private static final List<String> OPTIONAL = List.of("maxPods", "arch", "capacityType", "zone", "gpu");
    private static final int MOST_BYTES = 16 << 20;
    private static final Map<String, String> ARCHITECTURES = Map.of(
            "amd64", "amd64", "x8664", "amd64", "arm64", "arm64", "aarch64", "arm64", "s390x", "s390x", "ppc64le",
            "ppc64le");
    private static final Map<String, String> CAPACITY_TYPES = Map.of(
            "ondemand", Catalog.ON_DEMAND, "spot", Catalog.SPOT, "preemptible", Catalog.SPOT, "reserved", "reserved");

    private final Path file;
    private final Map<String, Integer> columns = new HashMap<>();
    private final List<Line> lines;
    private final int width;
    private final DecimalMark mark;

    private record Line(long number, List<String> cells) {}

    private CatalogReader(Path file, Line header, List<Line> lines, char separator) {
        this.file = file;
        this.lines = lines;
        width = header.cells().size();
        List<String> names = header.cells().stream().map(CatalogReader::plain).toList();
        for (String column : Stream.concat(REQUIRED.stream(), OPTIONAL.stream()).toList()) {
            int index = names.indexOf(plain(column));
            if (index != names.lastIndexOf(plain(column))) {
                throw error(header, "there are two columns named " + column);
            }
            if (index < 0 && REQUIRED.contains(column)) {
                throw error(
                        header, "the header lacks the column " + column + "; it needs " + String.join(", ", REQUIRED));
            }
            columns.put(column, index);
        }
        mark = DecimalMark.of(
                lines.stream()
                        .flatMap(line ->
                                Stream.of("cpu", "memoryGiB", "pricePerHour").map(column -> cell(line, column)))
                        .toList(),
                separator);
    }

    public static Catalog read(Path file) {
        String text = text(file);
        for (char separator : ",;\t|".toCharArray()) {
            List<Line> lines = new ArrayList<>();
            Optional<String> fault = parse(text, separator, lines);
            int header = IntStream.range(0, lines.size())
                    .filter(i -> isHeader(lines.get(i)))
                    .findFirst()
                    .orElse(-1);
            if (header >= 0) {
                fault.ifPresent(cause -> {
                    throw new InputException(file + ": " + cause);
                });
                List<Line> body = lines.stream()
                        .skip(header + 1)
                        .filter(line -> !isHeader(line))
                        .toList();
                return new CatalogReader(file, lines.get(header), body, separator).catalog();
            }
        }
        throw new InputException(
                file + ": no header row found. A catalog is CSV with the columns " + String.join(",", REQUIRED));
    }

    private static String text(Path file) {
        try (BOMInputStream in = BOMInputStream.builder()
                .setInputStream(Files.newInputStream(file))
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new InputException(file + ": a catalog may be " + (MOST_BYTES >> 20) + " MiB at most");
            }
            return new String(bytes, Objects.requireNonNullElse(in.getBOMCharsetName(), "UTF-8"));
        } catch (IOException e) {
            throw Documents.unreadable(file.toString(), e);
        }
    }

    /** Adds the lines that are not blank or comments, and returns what stopped it early. */
    private static Optional<String> parse(String text, char separator, List<Line> lines) {
        CSVFormat format = CSVFormat.DEFAULT
                .builder()
                .setDelimiter(separator)
                .setIgnoreSurroundingSpaces(separator != '\t')
                .get();
        try (CSVParser parser = CSVParser.parse(text, format)) {
            for (CSVRecord row : parser) {
                List<String> cells = row.stream()
                        .map(cell -> cell.replaceAll("\\h+", " ").strip())
                        .toList();
                if (!String.join("", cells).isEmpty() && !cells.get(0).startsWith("#")) {
                    lines.add(new Line(parser.getCurrentLineNumber(), cells));
                }
            }
            return Optional.empty();
        } catch (IOException | UncheckedIOException e) {
            long after = lines.isEmpty() ? 0 : lines.get(lines.size() - 1).number();
            return Optional.of("after line " + after + ": a quote is unclosed or out of place");
        }
    }

    private static boolean isHeader(Line line) {
        return line.cells().stream().anyMatch(cell -> plain(cell).equals("instancetype"));
    }

    private static String plain(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }

    private Catalog catalog() {
        Map<List<String>, Catalog.Row> rows = new TreeMap<>(Comparator.comparing(Object::toString));
        for (Line line : lines) {
            Catalog.Row row = row(line);
            List<String> key =
                    List.of(row.instanceType().toLowerCase(Locale.ROOT), row.capacityType(), plain(cell(line, "zone")));
            if (!rows.computeIfAbsent(key, unused -> row).equals(row)) {
                throw error(line, row.instanceType() + " is listed twice with different figures");
            }
        }
        if (rows.isEmpty()) {
            throw new InputException(file + ": the catalog has a header but no instance types");
        }
        return new Catalog(List.copyOf(rows.values()));
    }

    private Catalog.Row row(Line line) {
        if (line.cells().stream().skip(width).anyMatch(cell -> !cell.isEmpty())) {
            throw error(line, "it has more cells than the header; put a number with a decimal comma in quotes");
        }
        if (cell(line, "instanceType").isEmpty()) {
            throw error(line, "instanceType is empty");
        }
        return new Catalog.Row(
                cell(line, "instanceType"),
                Math.round(1000 * positive(line, "cpu")),
                Math.round((1L << 30) * positive(line, "memoryGiB")),
                cell(line, "gpu").isEmpty() ? 0 : (int) number(line, "gpu"),
                cell(line, "pricePerHour").isEmpty() ? null : positive(line, "pricePerHour"),
                cell(line, "maxPods").isEmpty() ? null : (int) positive(line, "maxPods"),
                choice(line, "arch", ARCHITECTURES).orElse(null),
                choice(line, "capacityType", CAPACITY_TYPES).orElse(Catalog.ON_DEMAND),
                cell(line, "zone").isEmpty() ? null : cell(line, "zone"));
    }

    private String cell(Line line, String column) {
        int index = columns.getOrDefault(column, -1);
        return index < 0 || index >= line.cells().size() ? "" : line.cells().get(index);
    }

    private double positive(Line line, String column) {
        double value = number(line, column);
        if (value <= 0) {
            throw error(
                    line,
                    column + " must be above 0"
                            + (column.equals("pricePerHour") ? "; leave it empty for an estimate" : ""));
        }
        return value;
    }

    private double number(Line line, String column) {
        try {
            return mark.parse(cell(line, column));
        } catch (IllegalArgumentException e) {
            throw error(line, column + ": " + e.getMessage());
        }
    }

    private Optional<String> choice(Line line, String column, Map<String, String> known) {
        String text = cell(line, column);
        if (!text.isEmpty() && !known.containsKey(plain(text))) {
            throw error(
                    line,
                    column + ": \"" + text + "\" is not one of " + String.join(", ", new TreeSet<>(known.values())));
        }
        return Optional.ofNullable(known.get(plain(text)));
    }

    private InputException error(Line line, String cause) {
        return new InputException(file + ", line " + line.number() + ": " + cause);
    }
}

package io.skewctl.core.cost.catalog;

import io.skewctl.core.report.InputException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * A table as spreadsheets save it: with any separator, and with title, blank and repeated header rows.
 *
 * @param body the lines below the header
 */
record Sheet(Line header, List<Line> body, char separator) {

    private static final int MOST_BYTES = 16 << 20;
    private static final Pattern NOT_PLAIN = Pattern.compile("[^a-z0-9]");

    record Line(long number, List<String> cells) {

        boolean names(String column) {
            return cells.stream().map(Sheet::plain).anyMatch(plain(column)::equals);
        }
    }

    /** The header is the first line that names {@code keyColumn}. Empty if none does, under any separator. */
    static Optional<Sheet> read(String file, String text, String keyColumn) {
        for (char separator : ",;\t|".toCharArray()) {
            List<Line> lines = new ArrayList<>();
            Optional<String> fault = parse(text, separator, lines);
            List<Line> table =
                    lines.stream().dropWhile(line -> !line.names(keyColumn)).toList();
            if (!table.isEmpty()) {
                if (fault.isPresent()) {
                    throw new InputException(file + ": " + fault.get());
                }
                List<Line> body =
                        table.stream().filter(line -> !line.names(keyColumn)).toList();
                return Optional.of(new Sheet(table.get(0), body, separator));
            }
        }
        return Optional.empty();
    }

    /** A heading or a keyword, without the letter case, spaces and punctuation in which typists differ. */
    static String plain(String name) {
        return NOT_PLAIN.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
    }

    static String text(String file, InputStream source) throws IOException {
        try (BOMInputStream in = BOMInputStream.builder()
                .setInputStream(source)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw new InputException(file + ": a CSV file may be " + (MOST_BYTES >> 20) + " MiB at most");
            }
            return new String(bytes, Objects.requireNonNullElse(in.getBOMCharsetName(), "UTF-8"));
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
}

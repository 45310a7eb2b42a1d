package io.skewctl.core.document;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import io.skewctl.core.report.InputException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads small JSON or YAML files whole, such as policies. Empty documents are left out. */
public final class Documents {
    private Documents() {}

    public static List<Value> read(Path file) {
        if (Files.isDirectory(file)) {
            throw new InputException(file + ": is a directory, not a file");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return all(Tokens.open(file.toString(), in));
        } catch (IOException e) {
            throw unreadable(file.toString(), e);
        }
    }

    /** {@code origin} is what messages call the text. */
    public static List<Value> parse(String origin, String text) {
        return read(origin, new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    }

    public static List<Value> read(String origin, InputStream in) {
        return all(Tokens.open(origin, in));
    }

    /** As kubectl reads manifests: the last of a repeated key counts. {@code warnings} hears of each. */
    public static List<Value> readManifests(String origin, InputStream in, Consumer<String> warnings) {
        return all(Tokens.open(origin, in).takingRepeatedKeys(warnings));
    }

    /** The whole value that starts with {@code first}, the current token: one item of a list too long to hold. */
    public static Value value(Tokens tokens, Token first) {
        return Value.of(tokens.origin(), tokens.line(), Projection.WHOLE.read(tokens, first));
    }

    /** The value as one line of JSON, in ASCII. */
    public static String toJson(Value value) {
        return toJson(value, Integer.MAX_VALUE);
    }

    /** JSON in which each key and item stands on the line that it was read from, so that messages name that line. */
    public static String toJsonOnItsLines(Value value) {
        return toJson(value, 1);
    }

    private static String toJson(Value value, int firstLine) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JsonTokens.FACTORY.createGenerator(text)) {
            LineKeeper lines = new LineKeeper(firstLine);
            json.setPrettyPrinter(lines);
            lines.next = value.line();
            lines.catchUp(json);
            write(value.tree(), value.line(), json, lines);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** Breaks lines before a key or an item until it stands on the line {@code next}. */
    private static final class LineKeeper extends MinimalPrettyPrinter {
        private static final long serialVersionUID = 1;

        private int line;
        int next;

        LineKeeper(int line) {
            this.line = line;
        }

        void catchUp(JsonGenerator json) throws IOException {
            for (; line < next; line++) {
                json.writeRaw('\n');
            }
        }

        @Override
        public void beforeObjectEntries(JsonGenerator json) throws IOException {
            catchUp(json);
        }

        @Override
        public void writeObjectEntrySeparator(JsonGenerator json) throws IOException {
            super.writeObjectEntrySeparator(json);
            catchUp(json);
        }

        @Override
        public void beforeArrayValues(JsonGenerator json) throws IOException {
            catchUp(json);
        }

        @Override
        public void writeArrayValueSeparator(JsonGenerator json) throws IOException {
            super.writeArrayValueSeparator(json);
            catchUp(json);
        }
    }

    /** Walks the plain tree, since each workload of a snapshot is written as it is loaded. */
    private static void write(Object tree, int line, JsonGenerator json, LineKeeper lines) throws IOException {
        if (tree instanceof Tree.Located located) {
            write(located.tree(), located.line(), json, lines);
        } else if (tree instanceof Map<?, ?> object) {
            json.writeStartObject();
            List<Object> pairs = new ArrayList<>(2 * object.size());
            object.forEach((key, field) -> {
                pairs.add(key);
                pairs.add(field);
            });
            for (int i = 0; i < pairs.size(); i += 2) {
                lines.next = lineOf(pairs.get(i + 1), line);
                json.writeFieldName((String) pairs.get(i));
                write(pairs.get(i + 1), line, json, lines);
            }
            json.writeEndObject();
        } else if (tree instanceof List<?> items) {
            json.writeStartArray();
            for (Object item : items) {
                lines.next = lineOf(item, line);
                write(item, line, json, lines);
            }
            json.writeEndArray();
        } else if (tree instanceof String text) {
            json.writeString(text);
        } else if (tree instanceof Tree.Literal literal) {
            json.writeRawValue(literal.text());
        } else {
            json.writeRawValue(tree instanceof Tree.Null ? "null" : tree.toString());
        }
    }

    private static int lineOf(Object tree, int parentLine) {
        return tree instanceof Tree.Located located ? located.line() : parentLine;
    }

    /** The error to throw when a file cannot be opened or read. */
    public static InputException unreadable(String origin, IOException e) {
        if (e instanceof NoSuchFileException) {
            return new InputException(origin + ": no such file or directory", e);
        }
        if (e instanceof EOFException) {
            return new InputException(origin + ": stops in the middle: it is truncated", e);
        }
        String cause = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
        return new InputException(origin + ": cannot be read: " + cause, e);
    }

    private static List<Value> all(Tokens tokens) {
        List<Value> documents = new ArrayList<>();
        for (Token first = tokens.next(); first != Token.END_OF_INPUT; first = tokens.next()) {
            if (first != Token.NULL) {
                documents.add(Value.of(tokens.origin(), tokens.line(), Projection.ALL.read(tokens, first)));
            }
        }
        return documents;
    }
}

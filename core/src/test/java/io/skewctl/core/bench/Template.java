package io.skewctl.core.bench;

import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** An object as kubectl prints it, with blanks to fill in. It is laid out once, however many copies are written. */
final class Template {
    private static final JsonMapper JSON =
            JsonMapper.builder().enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED).build();
    private static final DefaultIndenter INDENT = new DefaultIndenter("    ", "\n");
    private static final ObjectWriter KUBECTL = JSON.writer(new DefaultPrettyPrinter(
                    Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER))
            .withObjectIndenter(INDENT)
            .withArrayIndenter(INDENT));
    private static final Pattern BLANK = Pattern.compile("\\$\\{(\\w+)}|\"#\\{(\\w+)}\"");
    private static final JsonNode PARTS = readParts();

    private final List<String> texts;
    private final List<String> blanks;

    /** {@code depth} is how many levels it is indented by. */
    Template(ObjectNode object, int depth) throws IOException {
        String text = KUBECTL.writeValueAsString(object).indent(4 * depth).stripTrailing();
        texts = List.of(BLANK.split(text, -1));
        blanks = BLANK.matcher(text)
                .results()
                .map(blank -> blank.group(blank.group(1) == null ? 2 : 1))
                .toList();
    }

    /** The named parts of {@code objects.yaml}, merged. */
    static ObjectNode parts(String... names) throws IOException {
        return merge(JSON.createObjectNode(), names);
    }

    static ObjectNode merge(ObjectNode target, String... names) throws IOException {
        for (String name : names) {
            JSON.readerForUpdating(target).readValue(PARTS.required(name));
        }
        return target;
    }

    String fill(Map<String, Object> values) {
        StringBuilder text = new StringBuilder(texts.get(0));
        for (int i = 0; i < blanks.size(); i++) {
            text.append(Objects.requireNonNull(values.get(blanks.get(i)), blanks.get(i)))
                    .append(texts.get(i + 1));
        }
        return text.toString();
    }

    private static JsonNode readParts() {
        try (InputStream in = Template.class.getResourceAsStream("/bench/objects.yaml")) {
            return new YAMLMapper().readTree(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

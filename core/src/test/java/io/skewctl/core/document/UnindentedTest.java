package io.skewctl.core.document;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import org.junit.jupiter.api.Test;

class UnindentedTest {
    private static final String JSON = "{\"items\": [\r\n"
            + "        \"two  spaces \\n    and a break\",\n".repeat(50_000) + " ".repeat(200) + "null\n]}";

    private static byte[] read(byte[] file) throws IOException {
        try (InputStream in = Unindented.ahead(new ByteArrayInputStream(file))) {
            return in.readAllBytes();
        }
    }

    @Test
    void jsonShrinksAndKeepsItsValuesAndLines() throws IOException {
        String thinned = new String(read(JSON.getBytes(StandardCharsets.UTF_8)), StandardCharsets.UTF_8);

        assertThat(thinned.length()).isLessThan(JSON.length() - 7 * 50_000);
        // These trees hold the line of each item too.
        assertThat(Documents.parse("f", thinned)
                        .get(0)
                        .tree()
                        .equals(Documents.parse("f", JSON).get(0).tree()))
                .isTrue();
    }

    @Test
    void yamlStaysAsItIs() throws IOException {
        byte[] yaml = "items:\n  - a:\n      b: c\n".repeat(100).getBytes(StandardCharsets.UTF_8);

        assertThat(read(yaml)).isEqualTo(yaml);
    }

    @Test
    void utf16StaysAsItIsThoughItsBytesLookLikeIndentation() throws IOException {
        byte[] json = ("{\"a\": \"" + "\u200a ".repeat(100) + "\"}").getBytes(StandardCharsets.UTF_16LE);

        assertThat(read(json)).isEqualTo(json);
    }

    @Test
    void anyByteButASpaceAtTheStartOfALineSurvives() throws IOException {
        Random random = new Random(1);
        byte[] alphabet = {'\n', '\n', ' ', ' ', ' ', ' ', 'a', 1, 0x0b, 0x09, (byte) 0x8a, (byte) 0xa0, (byte) 0xff};
        for (int round = 0; round < 500; round++) {
            byte[] rest = new byte[random.nextInt(200)];
            for (int i = 0; i < rest.length; i++) {
                rest[i] = alphabet[random.nextInt(alphabet.length)];
            }
            String file = "{\"" + new String(rest, StandardCharsets.ISO_8859_1);

            String thinned = new String(read(file.getBytes(StandardCharsets.ISO_8859_1)), StandardCharsets.ISO_8859_1);

            assertThat(thinned.replaceAll("\n +", "\n")).as("round %d", round).isEqualTo(file.replaceAll("\n +", "\n"));
        }
    }
}

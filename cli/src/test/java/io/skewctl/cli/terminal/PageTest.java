package io.skewctl.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PageTest {
    private static final Screen NARROW = new Screen(30, false, false);

    @Test
    void wrapsBesideALabelAndKeepsLongWordsWhole() {
        String name = "x".repeat(40);
        Page page =
                new Page(NARROW, false).item(Line.of("Why  "), Line.of("one two three four five six " + name + " end"));

        assertThat(page.toString().lines())
                .containsExactly("Why  one two three four five", "     six", "     " + name, "     end");
    }

    @Test
    void colorTakesNoRoomAndEndsOnEachLine() {
        Page page = new Page(new Screen(20, true, true), false)
                .paragraph(0, Line.of("a".repeat(15) + " bbbb cc", Style.BAD));

        assertThat(page.toString().lines())
                .containsExactly("\u001b[31m" + "a".repeat(15) + " bbbb\u001b[0m", "\u001b[31mcc\u001b[0m");
    }

    @Test
    void aSnippetKeepsItsShape() {
        String code = "spec:\n  key: " + "long ".repeat(20) + "end\n";

        assertThat(new Page(NARROW, false).snippet("Title", code)).hasToString("# Title\n" + code);
    }

    @Test
    void spellsOutControlCharacters() {
        Page page = new Page(NARROW, false)
                .line(Line.of("\u001b[2J\n" + (char) 0x9b + (char) 0x202e + "é"))
                .snippet("t", "a\rb");

        assertThat(page.toString().lines()).containsExactly("\\u001b[2J\\u000a\\u009b\\u202eé", "", "# t", "a\\u000db");
    }

    @ParameterizedTest
    @CsvSource({"0,.....", "1,#....", "60,###..", "99,####.", "100,#####", "140,#####"})
    void aBarIsEmptyOrFullOnlyWhenTheNodeIs(double percent, String bar) {
        assertThat(NARROW.bar(percent, 5, Style.GOOD).render(false)).isEqualTo(bar);
    }

    @Test
    void aWideTableShortensItsFirstColumnInTheMiddle() {
        Table table = new Table(List.of("NODE", "PODS"));
        table.row(List.of(Line.of("gke-production-default-pool-1a2b3c4d-x7k2"), Line.of("7")));
        Page page = new Page(NARROW, false);
        table.addTo(page);

        assertThat(page.toString().lines())
                .containsExactly("NODE                      PODS", "gke-product...b3c4d-x7k2  7");
    }
}

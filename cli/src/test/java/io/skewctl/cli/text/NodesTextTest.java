package io.skewctl.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.cli.Reports;
import io.skewctl.cli.terminal.Page;
import io.skewctl.cli.terminal.Screen;
import java.util.List;
import org.junit.jupiter.api.Test;

class NodesTextTest {
    @Test
    void aNewNodeShowsHowFullItGets() {
        Page page = new Page(Screen.plain(false), false);

        NodesText.beforeAndAfter(List.of(Reports.node("n1", "a", 30)), List.of(Reports.node("new-1", "a", 60)), page);

        assertThat(page.toString()).containsPattern("after +removed").containsPattern("new-1 +new .* 60/100");
    }
}

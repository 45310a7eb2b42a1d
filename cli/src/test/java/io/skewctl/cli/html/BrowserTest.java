package io.skewctl.cli.html;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.cli.Reports;
import io.skewctl.core.PlanOptions;
import io.skewctl.core.Skewctl;
import io.skewctl.core.report.Goal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pages as Chromium draws them. Runs with {@code -Pbrowser}, and leaves pages and screenshots in target/browser. */
@Tag("browser")
class BrowserTest {
    private static final Path OUT = Path.of("target", "browser").toAbsolutePath();
    private static final Path SAMPLES = Path.of("..", "samples");
    private static final String VISIBLE_MAPS =
            "[...document.querySelectorAll('.map')].filter(map => map.checkVisibility()).map(map => map.id)";

    @TempDir
    static Path profile;

    private static Chromium browser;

    @BeforeAll
    static void start() throws IOException {
        Files.createDirectories(OUT);
        browser = new Chromium(profile);
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.quit();
        }
    }

    @BeforeEach
    void useADesktop() {
        browser.emulate(1200, "screen", "light");
    }

    @ParameterizedTest
    @ValueSource(strings = {"analysis", "consolidation", "large-analysis", "large-plan"})
    void aPageRequestsNothingAndFitsTheWindowInBothSchemes(String name) throws IOException {
        Path file = open(name, page(name));

        for (String scheme : List.of("light", "dark")) {
            browser.emulate(1200, "screen", scheme);
            assertThat(browser.evaluate("getComputedStyle(document.body).colorScheme"))
                    .isEqualTo(scheme);
            assertThat(browser.evaluate("document.documentElement.scrollWidth")).isEqualTo("1200");
            browser.screenshot(OUT.resolve(name + "-" + scheme + ".png"), 2400);
        }
        browser.emulate(1200, "screen", "light");
        browser.screenshot(OUT.resolve(name + "-top.png"), 1132);
        browser.emulate(400, "screen", "light");
        assertThat(browser.evaluate("document.documentElement.scrollWidth")).isEqualTo("400");
        assertOnlyLoaded(file);
    }

    @Test
    void theSwitchChangesTheMap() throws IOException {
        open("switch", Html.of(Reports.analysis(List.of(Reports.node("n1", "a", 80)), List.of())));
        assertThat(browser.evaluate(VISIBLE_MAPS)).isEqualTo("map-pods");

        browser.click("label[for=memory]");
        assertThat(browser.evaluate(VISIBLE_MAPS)).isEqualTo("map-memory");
        assertThat(browser.evaluate("document.querySelector('#nodes').innerText"))
                .contains("1 node at 40%")
                .doesNotContain("80%");

        browser.click("label[for=cpu]");
        assertThat(browser.evaluate(VISIBLE_MAPS)).isEqualTo("map-cpu");
    }

    @Test
    void paperGetsAllThreeMapsOnWhite() throws IOException {
        open("analysis", page("analysis"));
        browser.emulate(720, "print", "dark");

        assertThat(browser.evaluate(VISIBLE_MAPS)).isEqualTo("map-pods,map-cpu,map-memory");
        assertThat(browser.evaluate("getComputedStyle(document.body).colorScheme"))
                .isEqualTo("light");
        browser.screenshot(OUT.resolve("analysis-print.png"), 2400);
    }

    @Test
    void beforeStandsBesideAfter() throws IOException {
        open("consolidation", page("consolidation"));

        String sides = "[...document.querySelector('.sides').children].map(side => side.getBoundingClientRect())";
        assertThat(browser.evaluate(
                        "(([before, after]) => before.top == after.top && before.right <= after.left)(" + sides + ")"))
                .isEqualTo("true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"hostile-analysis", "hostile-plan"})
    void hostileLabelsStayText(String name) throws IOException {
        Path file = open(name, page(name));

        assertThat(browser.evaluate("document.querySelectorAll('img, script, [onerror]').length"))
                .isEqualTo("0");
        assertThat(browser.evaluate("document.querySelector('.pool h3').innerText"))
                .startsWith("Pool " + Extremes.HOSTILE_AS_SHOWN);
        assertThat(browser.evaluate("document.querySelector('.tiles i').title"))
                .isEqualTo(Extremes.HOSTILE_AS_SHOWN + "49 49%");
        assertOnlyLoaded(file);
    }

    @Test
    void thePolicyWouldStopMarkupThatGotThrough() throws IOException {
        open(
                "policy",
                page("hostile-plan")
                        .replace("<main>", "<main><script>document.title = 'ran'</script><img src='local.png'>"));

        assertThat(browser.evaluate("document.title")).startsWith("skewctl plan");
        assertThat(browser.events("Log.entryAdded").toString()).contains("Content Security Policy", "local.png");
    }

    private static String page(String name) {
        return switch (name) {
            case "analysis" -> Html.of(sample("masters-as-workers.json").load().analyze());
            case "consolidation" ->
                Html.of(sample("dedicated-pool.json")
                        .catalog(SAMPLES.resolve("catalog.csv"))
                        .load()
                        .plan(new PlanOptions().goals(List.of(Goal.CONSOLIDATE))));
            case "large-analysis" -> Html.of(Extremes.largeAnalysis());
            case "large-plan" -> Html.of(Extremes.largePlan());
            case "hostile-analysis" -> Html.of(Extremes.hostileAnalysis());
            case "hostile-plan" -> Html.of(Extremes.hostilePlan());
            default -> throw new IllegalArgumentException(name);
        };
    }

    private static Skewctl.Builder sample(String name) {
        return Skewctl.builder().snapshot(SAMPLES.resolve(name));
    }

    private static Path open(String name, String page) throws IOException {
        Path file = Files.writeString(OUT.resolve(name + ".html"), page);
        browser.open(file);
        return file;
    }

    /** A request that the policy refused would show in the log. */
    private static void assertOnlyLoaded(Path file) {
        assertThat(browser.events("Network.requestWillBeSent"))
                .map(event -> event.at("/request/url").asText())
                .containsExactly(file.toUri().toString());
        assertThat(browser.events("Log.entryAdded")).isEmpty();
    }
}

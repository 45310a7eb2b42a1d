package io.skewctl.cli.html;

import io.skewctl.cli.text.Excerpt;
import io.skewctl.cli.text.Groups;
import io.skewctl.cli.text.StepsText;
import io.skewctl.core.report.Step;
import java.util.List;

/** The steps of one wave, with those that share a reason under it. */
public record Wave(int number, String tally, List<List<List<Step>>> byReason, List<Step> omitted) {
    private static final int MAX_WAVES = 30;
    private static final int MAX_ENTRIES = 40;

    /** The waves that there is room for. */
    public static List<Wave> first(List<Step> steps) {
        return Groups.runs(steps, Step::wave).stream()
                .limit(MAX_WAVES)
                .map(Wave::of)
                .toList();
    }

    /** The steps of the waves that {@link #first} leaves out. */
    public static List<Step> later(List<Step> steps) {
        return Groups.runs(steps, Step::wave).stream()
                .skip(MAX_WAVES)
                .flatMap(List::stream)
                .toList();
    }

    public static String reason(Step step) {
        return step instanceof Step.Evict evict ? evict.reason() : "";
    }

    private static Wave of(List<Step> steps) {
        Excerpt<List<Step>> entries = Excerpt.of(StepsText.entries(steps), MAX_ENTRIES);
        return new Wave(
                steps.get(0).wave(),
                StepsText.tally(steps),
                Groups.runs(entries.shown(), entry -> reason(entry.get(0))),
                Excerpt.restOf(entries));
    }
}

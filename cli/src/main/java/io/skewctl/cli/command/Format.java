package io.skewctl.cli.command;

import io.skewctl.cli.output.Serialized;
import io.skewctl.cli.terminal.Page;
import io.skewctl.core.report.Report;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * A value of {@code -o}.
 *
 * @param renderer takes the result and a blank page; the page is made on demand, because that probes the terminal
 */
record Format<R extends Report>(String name, BiFunction<R, Supplier<Page>, String> renderer) {

    /** Text, which is the default, and the formats that every result has. */
    static <R extends Report> List<Format<R>> standard(BiConsumer<R, Page> text) {
        return List.of(
                new Format<R>("text", (report, blank) -> {
                    Page page = blank.get();
                    text.accept(report, page);
                    return page.toString();
                }),
                new Format<R>("json", (report, blank) -> Serialized.json(report)),
                new Format<R>("yaml", (report, blank) -> Serialized.yaml(report)));
    }
}

package io.skewctl.cli.html;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.skewctl.cli.terminal.Controls;
import io.skewctl.core.report.Analysis;
import io.skewctl.core.report.Plan;
import io.skewctl.core.report.Report;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** A result as one self-contained page, with no script and no request. */
public final class Html {
    private Html() {}

    public static String of(Analysis analysis) {
        return render("analysis.jte", analysis);
    }

    public static String of(Plan plan) {
        return render("plan.jte", plan);
    }

    /** The only text that a template writes unescaped. */
    public static String stylesheet() {
        try (InputStream css = Objects.requireNonNull(Html.class.getResourceAsStream("report.css"))) {
            return new String(css.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String render(String template, Report report) {
        StringOutput page = new StringOutput();
        TemplateEngine.createPrecompiled(ContentType.Html).render(template, report, page);
        // jte disarms markup, but not characters that reorder text or that drive a terminal.
        return Controls.escapeLines(page.toString());
    }
}

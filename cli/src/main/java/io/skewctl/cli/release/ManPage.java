package io.skewctl.cli.release;

import java.util.Comparator;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** A command's help as roff. picocli's own generator writes AsciiDoc, which would bring a Ruby runtime into the build. */
final class ManPage {
    private final StringBuilder roff = new StringBuilder();

    private ManPage() {}

    /** Such as {@code skewctl-plan}. */
    static String name(CommandLine command) {
        return command.getCommandSpec().qualifiedName("-");
    }

    static String of(CommandLine command, String version) {
        ManPage page = new ManPage();
        page.write(command, version);
        return page.roff.toString();
    }

    private void write(CommandLine command, String version) {
        CommandSpec spec = command.getCommandSpec();
        UsageMessageSpec usage = spec.usageMessage();
        request(".TH " + name(command).toUpperCase(Locale.ROOT) + " 1 \"\" \"skewctl " + version + "\"");
        // Neither hyphenated nor justified, so that flags can be copied.
        request(".nh\n.ad l\n.SH NAME");
        text(name(command) + " - " + summary(command));
        request(".SH SYNOPSIS");
        text(command.getHelp().synopsis(0).strip());
        request(".SH DESCRIPTION");
        Stream.of(usage.description()).forEach(this::text);
        if (!command.getSubcommands().isEmpty()) {
            request(".SH COMMANDS");
            command.getSubcommands().values().forEach(sub -> entry(name(sub) + "(1)", summary(sub)));
        }
        request(".SH OPTIONS");
        spec.positionalParameters().forEach(parameter -> entry(parameter.paramLabel(), parameter.description()));
        spec.options().stream()
                .filter(option -> !option.hidden())
                .sorted(Comparator.comparing(OptionSpec::longestName))
                .forEach(option -> entry(String.join(", ", option.names()) + value(option), option.description()));
        request(".SH EXIT STATUS");
        usage.exitCodeList().forEach((status, meaning) -> entry(status, meaning));
        request(".SH EXAMPLES\n.nf");
        Stream.of(usage.footer()).forEach(example -> text(example.strip()));
        request(".fi");
        if (command.getParent() != null) {
            request(".SH SEE ALSO");
            text(name(command.getParent()) + "(1)");
        }
    }

    private static String summary(CommandLine command) {
        return String.join(" ", command.getCommandSpec().usageMessage().header());
    }

    private static String value(ArgSpec option) {
        return option.arity().max() == 0 ? "" : " " + option.paramLabel();
    }

    private void entry(String term, String... lines) {
        request(".TP\n.B");
        text(term);
        for (String line : lines) {
            text(line);
            request(".br");
        }
    }

    private void request(String line) {
        roff.append(line).append('\n');
    }

    /** Help texts are format strings. The leading {@code \&} keeps a line that starts with a dot from being a request. */
    private void text(String line) {
        String escaped = line.replace("%%", "%")
                .replace("%n", " ")
                .replace("\\", "\\e")
                .replace("-", "\\-")
                .replace("'", "\\(aq");
        roff.append("\\&").append(escaped).append('\n');
    }
}

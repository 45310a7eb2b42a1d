package io.skewctl.cli.command;

import io.skewctl.cli.terminal.Console;
import io.skewctl.core.report.InputException;
import java.util.Arrays;
import java.util.Locale;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Looks at option values as they were typed, for the slips that no longer show once they are split and converted. */
final class TypedValues {

    private TypedValues() {}

    static void check(CommandSpec command, Console console) {
        for (OptionSpec option : command.options()) {
            for (String typed : option.originalStringValues()) {
                // An empty list would pass for an option that was not given.
                if (!option.splitRegex().isEmpty() && typed.replace(",", "").isBlank()) {
                    throw new InputException(option.longestName() + " '" + typed + "' names no "
                            + option.paramLabel().toLowerCase(Locale.ROOT) + "; is a shell variable unset?");
                }
                if (Arrays.stream(option.converters()).anyMatch(Converters.Percent.class::isInstance)) {
                    Converters.Percent.doubt(typed)
                            .ifPresent(doubt -> console.warn(option.longestName() + " " + doubt));
                }
            }
        }
    }
}

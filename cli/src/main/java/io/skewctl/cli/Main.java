package io.skewctl.cli;

import io.skewctl.cli.command.Cli;
import io.skewctl.cli.terminal.Console;
import java.util.Locale;

/** The entry point. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(run(args));
    }

    static int run(String... args) {
        // Libraries change letter case and format numbers in the default locale.
        Locale.setDefault(Locale.ROOT);
        // picocli would spend start-up time on loading these for converters that no option uses.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        return Cli.run(Console.system(), args);
    }
}

package io.skewctl.cli.command;

import io.skewctl.cli.terminal.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Objects;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The root command. Its help settings are inherited by every subcommand. */
@Command(
        name = "skewctl",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        abbreviateSynopsis = true,
        header = "Find skew in a Kubernetes snapshot, and plan evictions that hold.",
        description = "Reads files only: it never connects to a cluster.",
        synopsisHeading = "%nUsage: ",
        synopsisSubcommandLabel = "COMMAND",
        parameterListHeading = "%n",
        optionListHeading = "%nOptions:%n",
        commandListHeading = "%nCommands:%n",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:The command did its job.",
            "1:check or verify said no.",
            "2:Bad usage or bad input.",
            "3:skewctl failed: a bug, or too little memory."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  kubectl get nodes,pods -A -o json > dump.json",
            "  skewctl analyze dump.json",
            "  skewctl plan dump.json --goal balance",
            "  skewctl check dump.json --fail-on warning"
        })
public final class Cli {
    private Cli() {}

    /** Runs one command line and returns its exit status. It throws nothing. */
    public static int run(Console console, String... args) {
        try {
            return execute(commandLine(console), console, args);
        } catch (IOException | RuntimeException | Error failure) {
            return Failures.report(failure, console).status();
        }
    }

    private static int execute(CommandLine root, Console console, String... args) throws IOException {
        StringWriter help = new StringWriter();
        ParseResult parsed = root.setOut(new PrintWriter(help)).parseArgs(args);
        if (CommandLine.printHelpIfRequested(parsed)) {
            console.print(help.toString());
            return ExitCode.OK.status();
        }
        if (!parsed.hasSubcommand()) {
            String names = String.join(", ", root.getSubcommands().keySet());
            throw new ParameterException(root, "Missing a command: one of " + names);
        }
        return new CommandLine.RunLast().execute(parsed);
    }

    private static CommandLine commandLine(Console console) {
        String version = Objects.requireNonNullElse(Cli.class.getPackage().getImplementationVersion(), "(unpackaged)");
        CommandSpec root = CommandSpec.forAnnotatedObject(new Cli()).version("skewctl " + version);
        add(root, new SnapshotOptions(console, /* mayGuess= */ true), source -> new AnalyzeCommand(console, source));
        add(root, new SnapshotOptions(console, /* mayGuess= */ true), source -> new PlanCommand(console, source));
        add(root, new SnapshotOptions(console, /* mayGuess= */ true), source -> new ExplainCommand(console, source));
        // A gate that passed on some stale file would be worse than none.
        add(root, new SnapshotOptions(console, /* mayGuess= */ false), source -> new CheckCommand(console, source));
        add(root, new SnapshotOptions(console, /* mayGuess= */ false), source -> new VerifyCommand(console, source));
        return new CommandLine(root).setExpandAtFiles(false).setColorScheme(Help.defaultColorScheme(Help.Ansi.OFF));
    }

    /** The snapshot's options are mixed in here, so that a command also works on a cluster that is already loaded. */
    private static void add(CommandSpec root, SnapshotOptions snapshot, Function<Source, ReportCommand<?>> command) {
        CommandSpec spec =
                command.apply(snapshot).spec().addMixin("snapshot", CommandSpec.forAnnotatedObject(snapshot));
        root.addSubcommand(spec.name(), spec);
    }
}

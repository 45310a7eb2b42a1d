package io.skewctl.cli.command;

import io.skewctl.cli.command.SnapshotArguments.Fallback;
import io.skewctl.cli.terminal.Console;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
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
            "1:check, verify, preflight or fleet --fail-on said no.",
            "2:Bad usage or bad input.",
            "3:skewctl failed: a bug, or too little memory."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  skewctl capture | sh    # runs kubectl, and writes dump.json",
            "  skewctl analyze dump.json",
            "  skewctl plan dump.json --goal balance",
            "  skewctl check dump.json --fail-on warning"
        })
public final class Cli {
    private Cli() {}

    /** Runs one command line and returns its exit status. It throws nothing. */
    public static int run(Console console, String... args) {
        return run(() -> grammar(console, args.length == 0 ? "" : args[0]), console, args);
    }

    /** Every command and option, for what is generated from them. */
    public static CommandLine grammar(Console console) {
        return grammar(console, "");
    }

    /** Runs one command line of any set of commands, such as the explorer's. */
    static int run(Supplier<CommandLine> grammar, Console console, String... args) {
        try {
            return execute(grammar.get(), console, args);
        } catch (RuntimeException | Error failure) {
            return Failures.report(failure, console).status();
        }
    }

    static CommandLine commandLine(CommandSpec root) {
        return new CommandLine(root).setExpandAtFiles(false).setColorScheme(Help.defaultColorScheme(Help.Ansi.OFF));
    }

    private static int execute(CommandLine root, Console console, String... args) {
        StringWriter help = new StringWriter();
        ParseResult parsed = root.setOut(new PrintWriter(help)).parseArgs(args);
        if (CommandLine.printHelpIfRequested(parsed)) {
            console.print(help.toString());
            return ExitCode.OK.status();
        }
        List<CommandLine> path = parsed.asCommandLineList();
        CommandLine last = path.get(path.size() - 1);
        if (!last.getSubcommands().isEmpty()) {
            String names = String.join(", ", last.getSubcommands().keySet());
            throw new ParameterException(last, "Missing a command: one of " + names);
        }

        return new CommandLine.RunLast().execute(parsed);
    }

    /** Builds only the wanted command if there is one of that name, because each costs start-up time. */
    private static CommandLine grammar(Console console, String wanted) {
        String version = Objects.requireNonNullElse(Cli.class.getPackage().getImplementationVersion(), "(unpackaged)");
        CommandSpec root = CommandSpec.forAnnotatedObject(new Cli()).version("skewctl " + version);
        Map<String, Supplier<CommandSpec>> commands = commands(console);
        for (String name : commands.containsKey(wanted) ? Set.of(wanted) : commands.keySet()) {
            root.addSubcommand(name, Objects.requireNonNull(commands.get(name)).get());
        }
        return commandLine(root);
    }

    private static Map<String, Supplier<CommandSpec>> commands(Console console) {
        Map<String, Supplier<CommandSpec>> commands = new LinkedHashMap<>();
        commands.put("capture", () -> CommandSpec.forAnnotatedObject(new CaptureCommand(console)));
        commands.put("analyze", () -> report(console, Fallback.STDIN_OR_FILE, AnalyzeCommand::new));
        commands.put("plan", () -> report(console, Fallback.STDIN_OR_FILE, PlanCommand::new));
        commands.put("simulate", () -> report(console, Fallback.STDIN_OR_FILE, SimulateCommand::new));
        commands.put("preflight", () -> report(console, Fallback.STDIN, PreflightCommand::new));
        commands.put("explain", () -> report(console, Fallback.STDIN_OR_FILE, ExplainCommand::new));
        commands.put("audit", () -> report(console, Fallback.STDIN_OR_FILE, AuditCommand::new));

        commands.put("check", () -> report(console, Fallback.STDIN, CheckCommand::new));
        commands.put("verify", () -> report(console, Fallback.STDIN, VerifyCommand::new));
        commands.put("diff", () -> new DiffCommand(console).spec());
        commands.put("cost", () -> report(console, Fallback.STDIN_OR_FILE, CostCommand::new));
        commands.put("fleet", () -> new FleetCommand(console).spec());
        commands.put("redact", () -> CommandSpec.forAnnotatedObject(new RedactCommand(console)));
        commands.put("explore", () -> new ExploreCommand(console).spec());
        return commands;
    }

    /** The snapshot's options are mixed in here, so that a command also works on a cluster that is already loaded. */
    private static CommandSpec report(
            Console console, Fallback fallback, BiFunction<Console, Source, ReportCommand<?>> command) {
        SnapshotOptions snapshot = new SnapshotOptions(console, fallback);
        return command.apply(console, snapshot).spec().addMixin("snapshot", CommandSpec.forAnnotatedObject(snapshot));
    }
}

package io.skewctl.cli.release;

import io.skewctl.cli.command.Cli;
import io.skewctl.cli.terminal.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;

/** Writes the man pages and the shell completion. */
public final class Manuals {
    private Manuals() {}

    /** Takes the {@code share} directory to fill, and the version. */
    public static void main(String[] args) throws IOException {
        Path share = Path.of(args[0]);
        CommandLine root = Cli.grammar(Console.system());

        Path completions = Files.createDirectories(share.resolve("bash-completion/completions"));
        Files.writeString(completions.resolve("skewctl"), AutoComplete.bash("skewctl", root));

        Path pages = Files.createDirectories(share.resolve("man/man1"));
        List<CommandLine> commands = new ArrayList<>(root.getSubcommands().values());
        commands.add(root);
        for (CommandLine command : commands) {
            Files.writeString(pages.resolve(ManPage.name(command) + ".1"), ManPage.of(command, args[1]));
        }
    }
}

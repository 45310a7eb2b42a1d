package io.skewctl.cli.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.cli.command.Cli;
import io.skewctl.cli.terminal.Console;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class ManualsTest {
    @Test
    void everyHelpHasExamplesOfItsOwnCommand() {
        CommandLine root = Cli.grammar(Console.system());

        assertThat(root.getUsageMessage()).containsSubsequence("Examples:", "  skewctl analyze");
        assertThat(root.getSubcommands()).isNotEmpty().allSatisfy((name, command) -> {
            assertThat(command.getUsageMessage()).containsSubsequence("Examples:", "skewctl " + name);
            // A command without examples inherits the root's.
            assertThat(command.getCommandSpec().usageMessage().footer())
                    .isNotEqualTo(root.getCommandSpec().usageMessage().footer());
        });
    }

    @Test
    void writesAPageForEachCommandAndTheCompletion(@TempDir Path share) throws IOException {
        Manuals.main(new String[] {share.toString(), "1.2.3"});

        assertThat(share.resolve("man/man1/skewctl.1")).content().contains("skewctl\\-explore(1)");
        assertThat(share.resolve("man/man1/skewctl-plan.1"))
                .content()
                .startsWith(".TH SKEWCTL-PLAN 1 \"\" \"skewctl 1.2.3\"\n")
                .contains("\\-\\-drain NODE", "text, json, yaml", "skewctl plan dump.json \\-\\-drain worker\\-3")
                .doesNotContain("${");
        assertThat(share.resolve("man/man1/skewctl-explore.1")).content().contains("\\(aqnodes\\enplan");
        assertThat(share.resolve("bash-completion/completions/skewctl"))
                .content()
                .contains("--drain", "consolidate");
    }
}

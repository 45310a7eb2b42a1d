package io.skewctl.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;

class SystemTerminalTest {

    @Test
    void askingAboutAStreamLeavesJLinesLogOff() {
        JLineLog.silence();
        new SystemTerminal().isInteractive();

        assertThat(Logger.getLogger("org.jline").getLevel()).isEqualTo(Level.OFF);
    }
}

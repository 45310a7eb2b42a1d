package io.skewctl.cli;

import io.skewctl.cli.terminal.Screen;
import io.skewctl.cli.terminal.Terminal;

/** A terminal that answers as it is told to. */
public record FakeTerminal(boolean isInteractive, Screen screen) implements Terminal {

    public static final FakeTerminal PIPE = new FakeTerminal(false, Screen.plain(true));

    @Override
    public boolean isUnicode() {
        return screen.unicode();
    }

    @Override
    public boolean showsProgress() {
        return false;
    }
}

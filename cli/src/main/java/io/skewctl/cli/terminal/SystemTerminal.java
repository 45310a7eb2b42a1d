package io.skewctl.cli.terminal;

import java.io.IOException;
import java.util.Objects;
import java.util.Optional;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;

/**
 * The terminal of this process. It asks JLine's provider directly, and only when needed: a full JLine terminal takes
 * longer to start than a small analysis, and writes queries to the screen.
 */
final class SystemTerminal implements Terminal {
    @Override
    public boolean isInteractive() {
        return provider(SystemStream.Input).isPresent();
    }

    @Override
    public Screen screen() {
        Screen plain = Screen.plain(isUnicode());
        int width = width();
        return width < 0 ? plain : new Screen(width > 0 ? width : plain.width(), wantsColor(), isUnicode());
    }

    @Override
    public boolean showsProgress() {
        return !"dumb".equals(System.getenv("TERM"))
                && !Boolean.getBoolean("skewctl.quiet")
                && provider(SystemStream.Error).isPresent();
    }

    @Override
    public boolean isUnicode() {
        return "UTF-8".equalsIgnoreCase(System.getProperty("native.encoding"));
    }

    /** Of stdout: negative if it is no terminal, and 0 if the terminal does not say. The launcher usually knows. */
    private static int width() {
        Integer told = Integer.getInteger("skewctl.columns");
        return told != null
                ? told
                : provider(SystemStream.Output)
                        .map(provider -> Math.max(0, provider.systemStreamWidth(SystemStream.Output)))
                        .orElse(-1);
    }

    private static boolean wantsColor() {
        return Objects.requireNonNullElse(System.getenv("NO_COLOR"), "").isEmpty()
                && !"dumb".equals(System.getenv("TERM"));
    }

    /** Empty unless the stream is a terminal. */
    private static Optional<TerminalProvider> provider(SystemStream stream) {
        JLineLog.silence();
        try {
            return Optional.of(TerminalProvider.load("jni")).filter(provider -> provider.isSystemStream(stream));
        } catch (IOException | LinkageError noNativeLibrary) {
            // Plain text is still the right answer without it.
            return Optional.empty();
        }
    }
}

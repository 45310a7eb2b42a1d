package io.skewctl.cli.terminal;

/** What lies behind the standard streams. */
public interface Terminal {
    /** Whether stdin is a keyboard, so that reading it would wait for a person. */
    boolean isInteractive();

    /** What stdout can show. */
    Screen screen();

    /** Whether the locale's character set is UTF-8. */
    boolean isUnicode();

    /** Whether stderr is a screen on which a line can be redrawn. */
    boolean showsProgress();
}

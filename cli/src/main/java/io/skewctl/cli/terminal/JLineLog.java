package io.skewctl.cli.terminal;

import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * JLine's own log. It complains at length of things that skewctl does without: its native library, in a container with
 * a read-only /tmp, and a history that cannot be saved.
 */
public final class JLineLog {

    /** Held, because a logger that is collected forgets its level. */
    private static final Logger LOG = Logger.getLogger("org.jline");

    private JLineLog() {}

    public static void silence() {
        LOG.setLevel(Level.OFF);
    }
}

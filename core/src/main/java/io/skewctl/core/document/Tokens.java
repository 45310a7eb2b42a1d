package io.skewctl.core.document;

import io.skewctl.core.report.InputException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;

/** One cursor over JSON or YAML. Every failure is an {@link InputException} that names the origin and the line. */
public abstract sealed class Tokens permits JsonTokens, YamlTokens {
    static final int DEEPEST = 200;
    static final String TOO_DEEP = "nested more than " + DEEPEST + " levels deep";

    private static final int HEAD_BYTES = 1024;

    /** YAML can open with a bracket too, but then does not quote its keys. */
    private static final Pattern JSON_START = Pattern.compile("\\[*+\\{[\"}].*|\\[*+\\{|\\[++(?:].*)?", Pattern.DOTALL);

    private final String origin;

    Tokens(String origin) {
        this.origin = origin;
    }

    /** Reads JSON or YAML, whichever the stream starts with. The stream is left open. */
    public static Tokens open(String origin, InputStream in) {
        try {
            InputStream buffered = new BufferedInputStream(in, HEAD_BYTES);
            buffered.mark(HEAD_BYTES);
            StringBuilder visible = new StringBuilder();
            for (byte b : buffered.readNBytes(HEAD_BYTES)) {
                // Leaves out white space, byte-order marks and the zero bytes of UTF-16.
                if (b > ' ') {
                    visible.append((char) b);
                }
            }
            buffered.reset();
            return JSON_START.matcher(visible).matches()
                    ? new JsonTokens(origin, buffered)
                    : new YamlTokens(origin, buffered);
        } catch (IOException e) {
            throw Documents.unreadable(origin, e);
        }
    }

    /** The file's name, as messages show it. */
    public final String origin() {
        return origin;
    }

    public abstract Token next();

    /** The text of the current key or scalar. */
    public abstract String text();

    /** The line of the current token, from 1. */
    public abstract int line();

    /** Passes over the rest of the value that starts with {@code first}, the current token. */
    public abstract void skip(Token first);

    public final InputException error(String cause) {
        return error(line(), cause);
    }

    final InputException error(int line, String cause) {
        return new InputException(origin + ", line " + line + ": " + cause);
    }

    final InputException duplicate(String key) {
        return error("the key \"" + key + "\" appears twice");
    }
}

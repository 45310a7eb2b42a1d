package io.skewctl.core.report;

/** Bad input or usage. The message names the file, the place and the cause, and is fit to show as it is. */
public final class InputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public InputException(String message) {
        super(message);
    }

    public InputException(String message, Throwable cause) {
        super(message, cause);
    }
}

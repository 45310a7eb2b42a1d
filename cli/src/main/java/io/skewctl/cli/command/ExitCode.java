package io.skewctl.cli.command;

/** What the process exits with. CI jobs rely on these numbers. */
public enum ExitCode {
    OK(0),
    /** A gate said no. Nothing else may exit 1. */
    REFUSED(1),
    BAD_INPUT(2),
    /** A bug, or too little memory. */
    FAILED(3);

    private final int status;

    ExitCode(int status) {
        this.status = status;
    }

    public int status() {
        return status;
    }
}

package io.skewctl.cli.command;

import io.skewctl.cli.terminal.Console;
import io.skewctl.core.report.InputException;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.ParameterException;

/** Turns whatever a command throws into one message and an exit code. */
final class Failures {
    private Failures() {}

    static ExitCode report(Throwable thrown, Console console) {
        Throwable failure =
                thrown instanceof ExecutionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (ranOutOfMemory(failure)) {
            long mebibytes = Runtime.getRuntime().maxMemory() >> 20;
            console.error("out of memory with a heap of " + mebibytes + " MiB. Allow more, for example with"
                    + " SKEWCTL_JAVA_OPTS=-Xmx" + (2 * mebibytes / 1024 + 1) + "g");
            return ExitCode.FAILED;
        }
        if (failure instanceof ParameterException usage) {
            console.error(UsageErrors.describe(usage));
            return ExitCode.BAD_INPUT;
        }
        if (failure instanceof InputException) {
            console.error(String.valueOf(failure.getMessage()));
            return ExitCode.BAD_INPUT;
        }
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        console.error("this is a bug in skewctl. Please report it with the command and these lines:\n"
                + trace.toString().replace("\t", "  "));
        return ExitCode.FAILED;
    }

    private static boolean ranOutOfMemory(@Nullable Throwable failure) {
        return failure != null && (failure instanceof OutOfMemoryError || ranOutOfMemory(failure.getCause()));
    }
}

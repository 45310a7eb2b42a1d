package io.skewctl.cli;

import io.skewctl.cli.command.Cli;
import io.skewctl.cli.command.ExitCode;
import io.skewctl.cli.terminal.Console;
import io.skewctl.core.Skewctl;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** The entry point. */
public final class Main {
    /** A JVM that cannot start exits 1, so the launcher takes this for a gate's no. */
    private static final int REFUSED_UNDER_LAUNCHER = 10;

    private static final String SMALLEST_SNAPSHOT = """
            {"kind": "Node", "metadata": {"name": "a"}, "status": {"allocatable": {"cpu": "1", "pods": "9"}, "conditions": [{"type": "Ready", "status": "True"}]}}
            {"kind": "Node", "metadata": {"name": "b"}, "status": {"allocatable": {"cpu": "1", "pods": "9"}, "conditions": [{"type": "Ready", "status": "True"}]}}
            {"kind": "Pod", "metadata": {"name": "a", "ownerReferences": [{"kind": "ReplicaSet", "name": "a", "controller": true}]},
             "spec": {"nodeName": "a", "containers": [{"name": "a", "resources": {"requests": {"cpu": "1"}}}]}}
            """;

    private Main() {}

    public static void main(String[] args) {
        Long launcher = Long.getLong("skewctl.launcher");
        // Libraries change letter case and format numbers in the default locale.
        Locale.setDefault(Locale.ROOT);
        new Thread(() -> {
                    // A shell on Windows numbers processes in its own way.
                    if (launcher != null && File.separatorChar == '/') {
                        endWith(launcher);
                    }
                    preload();
                })
                .start();
        int status = run(args);
        System.exit(launcher != null && status == ExitCode.REFUSED.status() ? REFUSED_UNDER_LAUNCHER : status);
    }

    /** Loading classes is most of a short run. A second core does it while picocli reads the arguments. */
    private static void preload() {
        Skewctl.builder()
                .snapshot("", new ByteArrayInputStream(SMALLEST_SNAPSHOT.getBytes(StandardCharsets.UTF_8)))
                .load()
                .analyze();
    }

    /** A signal that kills the launcher does not reach this process. */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing follows the exit.
    private static void endWith(long launcher) {
        Runnable exit = () -> System.exit(ExitCode.FAILED.status());
        ProcessHandle.of(launcher).ifPresentOrElse(process -> process.onExit().thenRun(exit), exit);
    }

    static int run(String... args) {
        // picocli would spend start-up time on loading these for converters that no option uses.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        return Cli.run(Console.system(), args);
    }
}

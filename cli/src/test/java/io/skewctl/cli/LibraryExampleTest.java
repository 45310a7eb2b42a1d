package io.skewctl.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.PlanOptions;
import io.skewctl.core.Skewctl;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the example in the manual. */
class LibraryExampleTest {
    private static final Path SAMPLE = Path.of("../samples/masters-as-workers.json");

    @Test
    void theExamplePrintsFindingsAndTheLengthOfAPlan(@TempDir Path directory) throws Exception {
        String page = Files.readString(Path.of("../docs/library.md"));
        int start = page.indexOf("```java\n") + "```java\n".length();
        Path source =
                Files.writeString(directory.resolve("Example.java"), page.substring(start, page.indexOf("```", start)));
        String classPath = System.getProperty("java.class.path") + File.pathSeparator + directory;

        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, "-cp", classPath, source.toString()))
                .isZero();
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Script run =
                Script.run(Map.of(), "", java, "-Dfile.encoding=UTF-8", "-cp", classPath, "Example", SAMPLE.toString());

        Skewctl cluster = Skewctl.builder().snapshot(SAMPLE).load();
        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out())
                .startsWith(cluster.analyze().findings().get(0).message())
                .endsWith("\n" + cluster.plan(new PlanOptions()).steps().size() + " steps\n");
    }
}

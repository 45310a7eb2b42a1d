package io.skewctl.core.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** What {@code bench/run} starts. */
public final class Benchmark {
    private Benchmark() {}

    public static void main(String[] args) throws IOException {
        Layout.Shape shape =
                Layout.Shape.valueOf(args[1].toUpperCase(Locale.ROOT).replace('-', '_'));
        System.out.println(Generator.write(shape, Integer.parseInt(args[2]), Path.of(args[3])));
    }
}

/** The benchmark that {@code bench/run} starts. See docs/benchmarks.md. */
@NullMarked
package io.skewctl.core.bench;

import org.jspecify.annotations.NullMarked;

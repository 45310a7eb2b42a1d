/** Jazzer's targets. Each must accept its input or refuse it as bad input, and nothing else. */
@NullMarked
package io.skewctl.core.fuzz;

import org.jspecify.annotations.NullMarked;

/** Turns an analysis into a pass or a failure, for CI. */
@NullMarked
package io.skewctl.core.gate;

import org.jspecify.annotations.NullMarked;

/** Builds small clusters for tests. */
@NullMarked
package io.skewctl.core.testing;

import org.jspecify.annotations.NullMarked;

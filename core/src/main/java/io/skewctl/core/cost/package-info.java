/** Prices, and the new nodes that can be had. Internal. */
@NullMarked
package io.skewctl.core.cost;

import org.jspecify.annotations.NullMarked;

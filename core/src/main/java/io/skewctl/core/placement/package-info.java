/** The one mutable view of a snapshot: where each pod is, with undo. Internal. */
@NullMarked
package io.skewctl.core.placement;

import org.jspecify.annotations.NullMarked;

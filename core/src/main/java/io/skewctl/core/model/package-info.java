/** What a snapshot says, as immutable values under Kubernetes' own names. Internal. */
@NullMarked
package io.skewctl.core.model;

import org.jspecify.annotations.NullMarked;

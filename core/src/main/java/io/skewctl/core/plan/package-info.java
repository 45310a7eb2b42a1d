/** Goals, and the search for steps that reach them. Internal. */
@NullMarked
package io.skewctl.core.plan;

import org.jspecify.annotations.NullMarked;

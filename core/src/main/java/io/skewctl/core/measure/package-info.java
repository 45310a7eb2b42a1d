/** What counts as skewed or misplaced: the yardsticks that analysis and planning share. Internal. */
@NullMarked
package io.skewctl.core.measure;

import org.jspecify.annotations.NullMarked;

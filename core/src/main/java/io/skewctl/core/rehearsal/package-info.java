/** Plays steps through the scheduler model, and checks the promises of a plan. Internal. */
@NullMarked
package io.skewctl.core.rehearsal;

import org.jspecify.annotations.NullMarked;

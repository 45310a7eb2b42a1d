/** The descheduler's policy format, and what of it a plan can honour. Internal. */
@NullMarked
package io.skewctl.core.policy.descheduler;

import org.jspecify.annotations.NullMarked;

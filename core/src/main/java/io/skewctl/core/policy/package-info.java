/** skewctl, descheduler and scheduler configuration, as typed settings. Internal. */
@NullMarked
package io.skewctl.core.policy;

import org.jspecify.annotations.NullMarked;

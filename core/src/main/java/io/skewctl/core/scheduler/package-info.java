/** An exact model of kube-scheduler, with one class for each plugin under upstream's name. Internal. */
@NullMarked
package io.skewctl.core.scheduler;

import org.jspecify.annotations.NullMarked;

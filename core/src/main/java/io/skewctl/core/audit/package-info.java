/** A model of the stock descheduler, whose evictions go through the model of kube-scheduler. */
@NullMarked
package io.skewctl.core.audit;

import org.jspecify.annotations.NullMarked;

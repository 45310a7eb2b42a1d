/** Holds the scheduler model to verdicts recorded from kube-scheduler itself. */
@NullMarked
package io.skewctl.core.conformance;

import org.jspecify.annotations.NullMarked;

/** What kube-scheduler would do with one pod, node by node. Internal. */
@NullMarked
package io.skewctl.core.explain;

import org.jspecify.annotations.NullMarked;

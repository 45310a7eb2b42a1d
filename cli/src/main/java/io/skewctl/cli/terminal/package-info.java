/** The standard streams, and building blocks for text that fits a terminal. Knows nothing of Kubernetes. */
@NullMarked
package io.skewctl.cli.terminal;

import org.jspecify.annotations.NullMarked;

/** A shell with history and completion. It runs whatever commands it is given, and knows none of them. */
@NullMarked
package io.skewctl.cli.explore;

import org.jspecify.annotations.NullMarked;

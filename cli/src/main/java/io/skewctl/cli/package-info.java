/** The command-line program. */
@NullMarked
package io.skewctl.cli;

import org.jspecify.annotations.NullMarked;

/** Formats for programs, and the writing of a result to a file. */
@NullMarked
package io.skewctl.cli.output;

import org.jspecify.annotations.NullMarked;

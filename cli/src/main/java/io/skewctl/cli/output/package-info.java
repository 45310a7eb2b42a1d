/** Formats for programs, the files that formats embed, and the writing of a result to a file. */
@NullMarked
package io.skewctl.cli.output;

import org.jspecify.annotations.NullMarked;

/** The commands. Each parses its flags, makes one call into core and hands the result to a renderer. */
@NullMarked
package io.skewctl.cli.command;

import org.jspecify.annotations.NullMarked;

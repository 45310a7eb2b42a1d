/** A plan as a shell script for a person to review and run. */
@NullMarked
package io.skewctl.cli.runbook;

import org.jspecify.annotations.NullMarked;

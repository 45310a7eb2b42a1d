/** What the build generates for the release archive from the commands' help. */
@NullMarked
package io.skewctl.cli.release;

import org.jspecify.annotations.NullMarked;

/** The gate's result in the formats that CI systems read. */
@NullMarked
package io.skewctl.cli.ci;

import org.jspecify.annotations.NullMarked;

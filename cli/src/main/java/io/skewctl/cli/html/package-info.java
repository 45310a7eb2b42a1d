/** The HTML report: what its templates in src/main/jte are given to draw. */
@NullMarked
package io.skewctl.cli.html;

import org.jspecify.annotations.NullMarked;

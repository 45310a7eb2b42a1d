/** What goes into and comes out of a command. Public API; results have the shape of their JSON. */
@NullMarked
package io.skewctl.core.report;

import org.jspecify.annotations.NullMarked;

/** The rules of {@code analyze}: one class for each, under one driver. */
@NullMarked
package io.skewctl.core.analysis;

import org.jspecify.annotations.NullMarked;

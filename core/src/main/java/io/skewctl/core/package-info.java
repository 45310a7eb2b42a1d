/** The entry point of the library. This package and {@code report} are its whole public API. */
@NullMarked
package io.skewctl.core;

import org.jspecify.annotations.NullMarked;

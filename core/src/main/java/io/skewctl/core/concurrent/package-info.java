/** Work on a second core. */
@NullMarked
package io.skewctl.core.concurrent;

import org.jspecify.annotations.NullMarked;

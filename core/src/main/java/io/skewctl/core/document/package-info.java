/** Reads JSON and YAML into slim trees, and says where a bad value stands. Internal. */
@NullMarked
package io.skewctl.core.document;

import org.jspecify.annotations.NullMarked;

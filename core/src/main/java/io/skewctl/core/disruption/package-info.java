/** Who may be evicted, and how many at once: owners, budgets and protections. Internal. */
@NullMarked
package io.skewctl.core.disruption;

import org.jspecify.annotations.NullMarked;

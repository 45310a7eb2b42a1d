/** Turns files, directories and streams into a snapshot, and says how much of the cluster it covers. Internal. */
@NullMarked
package io.skewctl.core.load;

import org.jspecify.annotations.NullMarked;

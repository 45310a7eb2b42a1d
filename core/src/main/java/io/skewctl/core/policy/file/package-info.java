/** The file behind {@code --policy}, in either format. Only this package knows both. Internal. */
@NullMarked
package io.skewctl.core.policy.file;

import org.jspecify.annotations.NullMarked;

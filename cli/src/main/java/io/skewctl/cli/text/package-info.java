/** Results as text for people, one class for each result or section. */
@NullMarked
package io.skewctl.cli.text;

import org.jspecify.annotations.NullMarked;

/** The {@code tidemark} command: wiring and printing only. */
@NullMarked
package io.tidemark.cli;

import org.jspecify.annotations.NullMarked;

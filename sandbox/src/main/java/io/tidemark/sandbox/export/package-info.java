/** Invented content tables, and reading exports back. */
@NullMarked
package io.tidemark.sandbox.export;

import org.jspecify.annotations.NullMarked;

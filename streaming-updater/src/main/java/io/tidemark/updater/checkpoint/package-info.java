/** Writes checkpoints with checksums, and tells a damaged one from a store that is away. */
@NullMarked
package io.tidemark.updater.checkpoint;

import org.jspecify.annotations.NullMarked;

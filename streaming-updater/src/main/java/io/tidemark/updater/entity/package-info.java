/** The keyed operator that decides, fetches and diffs. */
@NullMarked
package io.tidemark.updater.entity;

import org.jspecify.annotations.NullMarked;

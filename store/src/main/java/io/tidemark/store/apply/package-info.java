/** Applies the mutation stream to a store. */
@NullMarked
package io.tidemark.store.apply;

import org.jspecify.annotations.NullMarked;

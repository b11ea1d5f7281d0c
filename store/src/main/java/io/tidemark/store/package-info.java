/** Applies the mutation stream to any SPARQL 1.1 store. */
@NullMarked
package io.tidemark.store;

import org.jspecify.annotations.NullMarked;

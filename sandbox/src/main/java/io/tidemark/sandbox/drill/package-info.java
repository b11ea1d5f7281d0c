/** Failures rehearsed on real components, each checked against the promises. */
@NullMarked
package io.tidemark.sandbox.drill;

import org.jspecify.annotations.NullMarked;

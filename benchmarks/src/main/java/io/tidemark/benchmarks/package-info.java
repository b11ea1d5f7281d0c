/** Measures Tidemark beside its references and targets. */
@NullMarked
package io.tidemark.benchmarks;

import org.jspecify.annotations.NullMarked;

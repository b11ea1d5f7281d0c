/** Flink clusters for batch jobs. */
@NullMarked
package io.tidemark.batch;

import org.jspecify.annotations.NullMarked;

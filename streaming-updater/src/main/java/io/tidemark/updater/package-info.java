/** The Flink job: its graph, its configuration, and its entry point on a cluster. */
@NullMarked
package io.tidemark.updater;

import org.jspecify.annotations.NullMarked;

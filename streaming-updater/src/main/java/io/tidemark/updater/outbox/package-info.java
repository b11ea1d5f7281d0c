/** Commits all of the job's output to Kafka exactly once. */
@NullMarked
package io.tidemark.updater.outbox;

import org.jspecify.annotations.NullMarked;

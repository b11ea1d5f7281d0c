/** Runs the job in this process, and does for it what an operator does on a cluster. */
@NullMarked
package io.tidemark.updater.embedded;

import org.jspecify.annotations.NullMarked;

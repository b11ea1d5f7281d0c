/** Reads the input topics at the pace of the rest of the job, and judges which events are late. */
@NullMarked
package io.tidemark.updater.input;

import org.jspecify.annotations.NullMarked;

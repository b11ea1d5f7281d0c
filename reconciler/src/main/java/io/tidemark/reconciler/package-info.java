/** Folds reports into one repair job per entity, asks the wiki, and emits reconcile events. */
@NullMarked
package io.tidemark.reconciler;

import org.jspecify.annotations.NullMarked;

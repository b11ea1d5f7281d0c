/** A simulated Wikibase: its content, its Turtle, its API, its events and an editor. */
@NullMarked
package io.tidemark.sandbox.wiki;

import org.jspecify.annotations.NullMarked;

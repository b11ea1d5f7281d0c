/** The whole loop on a misbehaving event stream, checked against the wiki. */
@NullMarked
package io.tidemark.sandbox.demo;

import org.jspecify.annotations.NullMarked;

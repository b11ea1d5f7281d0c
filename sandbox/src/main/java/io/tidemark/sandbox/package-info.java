/** Everything that Tidemark depends on, started in this process on loopback. */
@NullMarked
package io.tidemark.sandbox;

import org.jspecify.annotations.NullMarked;

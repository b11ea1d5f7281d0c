/** Versioned binary formats for all that Flink stores or ships, so that nothing falls to Kryo or Java serialization. */
@NullMarked
package io.tidemark.updater.codec;

import org.jspecify.annotations.NullMarked;

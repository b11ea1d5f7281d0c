/** The sources of wiki events other than Kafka. */
@NullMarked
package io.tidemark.updater.feed;

import org.jspecify.annotations.NullMarked;

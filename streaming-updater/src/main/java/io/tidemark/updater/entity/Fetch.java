package io.tidemark.updater.entity;

import io.tidemark.model.report.FetchError;
import io.tidemark.rdf.Revision;
import io.tidemark.wiki.Outage;
import org.jspecify.annotations.Nullable;

/** How the fetching for one attempt ended. */
sealed interface Fetch {
    /** The revision to publish, and the one to diff from if that is wanted and could be had. */
    record Done(@Nullable Revision base, Revision target) implements Fetch {}

    /** The whole wiki is down or asks for a pause, which is no entity's failure. */
    record WikiDown(Outage outage) implements Fetch {}

    /** The wiki works, but does not give this revision. */
    record Failed(FetchError error, String reason) implements Fetch {}
}

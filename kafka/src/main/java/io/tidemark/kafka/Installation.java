package io.tidemark.kafka;

import io.tidemark.config.Settings;
import io.tidemark.config.Subgraph;
import io.tidemark.model.Channel;
import io.tidemark.model.Deployment;
import io.tidemark.model.Site;
import java.io.Serializable;
import java.util.Collection;

/** The settings together with what the wiki says of itself: all that a command needs to find its topics. */
public record Installation(Settings settings, Site site) implements Serializable {
    public Deployment deployment() {
        return new Deployment(
                settings.name(),
                site.domain(),
                settings.topics().prefix(),
                settings.findStoreGraph().orElse(Subgraph.FULL).stream());
    }

    public Kafka kafka() {
        return new Kafka(settings.kafka());
    }

    /** Creates these channels' topics where they are missing, and checks that {@code inputs} exist. */
    public void prepareTopics(Collection<Channel> channels, Collection<String> inputs) {
        Topics.prepare(settings, channels, inputs);
    }
}

package io.tidemark.sandbox.drill;

import io.tidemark.model.report.Progress;
import io.tidemark.sandbox.Audit;
import io.tidemark.sandbox.Load;
import io.tidemark.sandbox.Stage;
import io.tidemark.sandbox.wiki.SimulatedWiki;

/** A stage with its wiki, and a load to put on it. */
record Scene(Stage stage, SimulatedWiki wiki, Load load) implements AutoCloseable {
    Audit audit() {
        return new Audit(stage);
    }

    /** The number of the updater's last transaction. */
    long commits() {
        return stage.marker().map(Progress::number).orElse(0L);
    }

    @Override
    public void close() {
        stage.close();
    }
}

package io.tidemark.sandbox.service;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.jena.fuseki.main.FusekiServer;
import org.apache.jena.sparql.core.DatasetGraph;
import org.apache.jena.tdb2.DatabaseMgr;
import org.apache.jena.tdb2.sys.TDBInternal;
import org.eclipse.jetty.server.ServerConnector;

/** Fuseki over a TDB2 database. */
public final class SparqlServer implements AutoCloseable {
    private final DatasetGraph database;
    private final FusekiServer server;

    public SparqlServer(Path folder) throws IOException {
        database =
                DatabaseMgr.connectDatasetGraph(Files.createDirectories(folder).toString());
        // Without CORS, no web page that its user happens to visit can read it.
        server = FusekiServer.create()
                .port(0)
                .enableCors(false, null)
                .add("/wiki", database)
                .build();
        ((ServerConnector) server.getJettyServer().getConnectors()[0]).setHost(Ports.LOOPBACK);
        server.start();
    }

    public URI queryUrl() {
        return url("query");
    }

    public URI updateUrl() {
        return url("update");
    }

    private URI url(String operation) {
        return URI.create("http://" + Ports.LOOPBACK + ":" + server.getHttpPort() + "/wiki/" + operation);
    }

    @Override
    public void close() {
        server.stop();
        TDBInternal.expel(database, true);
    }
}

package io.tidemark.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;
import org.jspecify.annotations.Nullable;

/** A single Kafka broker that is its own controller. It keeps what its folder holds. */
public final class KafkaBroker implements AutoCloseable {
    private static final String CLUSTER_ID = new Uuid(0x7469_6465_6d61_726bL, 1).toString();

    private final Properties properties = new Properties();
    private final String address;
    private @Nullable KafkaRaftServer server;

    /** Clients connect to the listener {@code CLIENT}, which {@code overrides} can secure. */
    public KafkaBroker(Path folder, Map<String, String> overrides) throws Exception {
        address = Ports.LOOPBACK + ":" + Ports.free();
        String internal = Ports.LOOPBACK + ":" + Ports.free();
        String controller = Ports.LOOPBACK + ":" + Ports.free();
        properties.load(new StringReader("""
                node.id=1
                process.roles=broker,controller
                controller.listener.names=CONTROLLER
                inter.broker.listener.name=INTERNAL
                listener.security.protocol.map=CLIENT:PLAINTEXT,INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT
                auto.create.topics.enable=false
                offsets.topic.num.partitions=1
                offsets.topic.replication.factor=1
                transaction.state.log.num.partitions=1
                transaction.state.log.replication.factor=1
                transaction.state.log.min.isr=1
                transaction.abort.timed.out.transaction.cleanup.interval.ms=500
                group.initial.rebalance.delay.ms=0
                broker.heartbeat.interval.ms=500
                broker.session.timeout.ms=4000
                log.cleaner.dedupe.buffer.size=8388608
                num.network.threads=2
                num.io.threads=4
                """));
        properties.put("listeners", "CLIENT://" + address + ",INTERNAL://" + internal + ",CONTROLLER://" + controller);
        properties.put("controller.quorum.voters", "1@" + controller);
        properties.put("log.dirs", folder.toString());
        properties.putAll(overrides);
        new Formatter()
                .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                .setNodeId(1)
                .setClusterId(CLUSTER_ID)
                .addDirectory(folder.toString())
                .setMetadataLogDirectory(folder.toString())
                .setControllerListenerName("CONTROLLER")
                .setReleaseVersion(MetadataVersion.latestProduction())
                .setIgnoreFormatted(true)
                .run();
        start();
    }

    public String address() {
        return address;
    }

    /** Starts it again after {@link #close}, at the same address. */
    public void start() {
        server = new KafkaRaftServer(KafkaConfig.fromProps(properties, false), Time.SYSTEM);
        server.startup();
    }

    @Override
    public void close() {
        if (server != null) {
            server.shutdown();
            server.awaitShutdown();
            server = null;
        }
    }
}

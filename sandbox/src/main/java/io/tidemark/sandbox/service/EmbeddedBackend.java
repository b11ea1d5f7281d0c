package io.tidemark.sandbox.service;

import io.tidemark.services.KafkaBroker;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;

/** Kafka and S3 inside this process. */
public final class EmbeddedBackend implements Backend {
    private final S3Server s3;
    private final KafkaBroker kafka;

    public EmbeddedBackend(Path folder, Map<String, String> brokerOverrides) throws Exception {
        s3 = new S3Server(folder.resolve("s3"));
        kafka = new KafkaBroker(folder.resolve("kafka"), brokerOverrides);
    }

    @Override
    public String kafkaAddress() {
        return kafka.address();
    }

    @Override
    public URI s3Endpoint() {
        return s3.endpoint();
    }

    @Override
    public void stopKafka() {
        kafka.close();
    }

    @Override
    public void resumeKafka() {
        kafka.start();
    }

    @Override
    public void close() throws Exception {
        try (kafka) {
            s3.close();
        }
    }
}

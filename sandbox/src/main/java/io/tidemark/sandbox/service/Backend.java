package io.tidemark.sandbox.service;

import java.net.URI;
import java.nio.file.Path;

/** A Kafka broker, and an S3 server that has the bucket and the keys of {@link S3Server}. */
public interface Backend extends AutoCloseable {
    /** Starts one, which may keep its data in a folder. */
    interface Starter {
        Backend start(Path folder) throws Exception;
    }

    String kafkaAddress();

    URI s3Endpoint();

    /** The broker stops answering. */
    void stopKafka();

    /** It comes back at the same address, with its data. */
    void resumeKafka();
}

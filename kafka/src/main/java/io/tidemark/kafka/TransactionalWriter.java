package io.tidemark.kafka;

import io.tidemark.model.Deployment;
import io.tidemark.model.Message;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;

/** Writes messages to our topics, all of one call or none. */
public final class TransactionalWriter implements AutoCloseable {
    private final KafkaProducer<byte[], byte[]> producer;
    private final Deployment deployment;

    /** Fences every earlier writer in this role, and settles whatever transaction it left open. */
    public TransactionalWriter(Kafka kafka, Deployment deployment, String role) {
        this.deployment = deployment;
        this.producer = kafka.producer(Map.of(
                ProducerConfig.TRANSACTIONAL_ID_CONFIG,
                deployment.topicPrefix() + deployment.name() + "." + role,
                ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
                Long.toString(Kafka.TRANSACTION_TIMEOUT.toMillis())));
        try {
            producer.initTransactions();
        } catch (KafkaException e) {
            close();
            throw e instanceof InterruptException ? e : kafka.explain(e, "start transactions");
        }
    }

    /** If this throws, the transaction may or may not have committed, and the writer is of no further use. */
    @SuppressWarnings("FutureReturnValueIgnored") // The commit fails if any send does.
    public void commit(Iterable<Message> messages) {
        producer.beginTransaction();
        for (Message message : messages) {
            producer.send(Records.of(message, deployment));
        }
        producer.commitTransaction();
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}

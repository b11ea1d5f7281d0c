package io.tidemark.server.stream;

import static java.util.Objects.requireNonNull;

import io.tidemark.kafka.Kafka;
import io.tidemark.kafka.LogReader;
import io.tidemark.kafka.Records;
import io.tidemark.model.Channel;
import io.tidemark.model.Deployment;
import io.tidemark.model.TidemarkException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.LoggerFactory;

/** One topic's newest records, read once for all clients. A client that is further back is read for on demand. */
final class Tail implements AutoCloseable {
    private static final long KEPT_BYTES = 8 << 20;
    private static final long PAGE_BYTES = 1 << 20;
    private static final Duration POLL = Duration.ofSeconds(1);

    /**
     * Some records.
     *
     * @param next the Kafka offset after them
     * @param atEnd whether the stream has no more for now
     */
    record Page(List<Served> records, long next, boolean atEnd) {}

    private final Deployment deployment;
    private final TopicPartition partition;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Thread thread = new Thread(this::follow, "tidemark-tail");

    /** Used in turns, and never while a client is written to. */
    private final LogReader archive;

    private final NavigableMap<Long, Served> kept = new TreeMap<>();
    private long keptBytes;
    private long first;
    private long next;

    Tail(Kafka kafka, Deployment deployment) {
        this.deployment = deployment;
        this.partition = Records.log(Channel.MUTATION, deployment);
        this.archive = new LogReader(kafka);
        this.consumer = kafka.consumer();
        consumer.assign(List.of(partition));
        jumpToEnd();
        thread.start();
    }

    Deployment deployment() {
        return deployment;
    }

    /** Asks Kafka about the topic. */
    <T> T ask(BiFunction<LogReader, TopicPartition, T> question) {
        synchronized (archive) {
            return question.apply(archive, partition);
        }
    }

    /** Past the last committed record that has been seen. */
    synchronized long end() {
        return next;
    }

    /** The records from an offset on. If there are none yet, it waits so long for some. */
    Page from(long offset, Duration patience) throws InterruptedException {
        List<Served> records = new ArrayList<>();
        AtomicLong bytes = new AtomicLong();
        Predicate<Served> take = record -> bytes.getAndAdd(record.size()) < PAGE_BYTES && records.add(record);
        long firstKept;
        synchronized (this) {
            long deadline = System.nanoTime() + patience.toNanos();
            while (offset >= next && System.nanoTime() < deadline) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
            if (offset >= first) {
                Optional<Served> rest = kept.tailMap(offset).values().stream()
                        .filter(take.negate())
                        .findFirst();
                return new Page(records, rest.map(Served::offset).orElse(Math.max(offset, next)), rest.isEmpty());
            }
            firstKept = first;
        }
        long after = ask((reader, log) -> reader.readWhile(
                log,
                offset,
                firstKept,
                record -> Served.of(record, deployment).map(take::test).orElse(true)));
        return new Page(records, after, false);
    }

    private void follow() {
        try (consumer) {
            while (true) {
                try {
                    List<Served> records = new ArrayList<>();
                    consumer.poll(POLL)
                            .forEach(record -> Served.of(record, deployment).ifPresent(records::add));
                    keep(records, consumer.position(partition));
                } catch (OffsetOutOfRangeException e) {
                    jumpToEnd();
                } catch (WakeupException e) {
                    return;
                } catch (KafkaException e) {
                    LoggerFactory.getLogger(Tail.class)
                            .warn("Cannot read {}: {}", partition, TidemarkException.reason(e));
                    LockSupport.parkNanos(POLL.toNanos());
                }
            }
        }
    }

    private void jumpToEnd() {
        consumer.seekToEnd(List.of(partition));
        long end = consumer.position(partition);
        synchronized (this) {
            kept.clear();
            keptBytes = 0;
            first = end;
            next = end;
        }
    }

    private synchronized void keep(List<Served> records, long position) {
        for (Served record : records) {
            kept.put(record.offset(), record);
            keptBytes += record.size();
        }
        while (keptBytes > KEPT_BYTES) {
            Served oldest = requireNonNull(kept.pollFirstEntry()).getValue();
            keptBytes -= oldest.size();
            first = oldest.offset() + 1;
        }
        next = position;
        notifyAll();
    }

    @Override
    public void close() {
        consumer.wakeup();
        synchronized (archive) {
            archive.close();
        }
    }
}

package io.tidemark.updater.embedded;

import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.HTTPServer;
import io.tidemark.model.TidemarkException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Properties;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.prometheus.AbstractPrometheusReporter;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;
import org.jspecify.annotations.Nullable;

/** Flink's metrics for Prometheus, at one address. Flink's own reporter listens on every interface. */
public final class MetricsServer extends AbstractPrometheusReporter {
    private @Nullable HTTPServer server;

    /** Flink finds it as a service. */
    public static final class Factory implements MetricReporterFactory {
        @Override
        public MetricReporter createMetricReporter(Properties options) {
            return new MetricsServer();
        }
    }

    @Override
    public void open(MetricConfig options) {
        super.open(options);
        InetSocketAddress address = new InetSocketAddress(options.getString("host", ""), options.getInteger("port", 0));
        try {
            server = new HTTPServer(address, (CollectorRegistry) FieldUtils.readField(this, "registry", true), true);
        } catch (IOException | IllegalAccessException e) {
            log.warn(
                    "Cannot serve metrics at {}: {}. Check the settings under metrics.",
                    address,
                    TidemarkException.reason(e));
        }
    }

    @Override
    public void close() {
        if (server != null) {
            server.stop();
        }
        super.close();
    }
}

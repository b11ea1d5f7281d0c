package io.tidemark.sandbox.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A TCP proxy on loopback that can swallow all traffic, as an overloaded server does. */
public final class StallingProxy implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StallingProxy.class);

    /** A request that got no answer: how it began, and how long its client waited before hanging up. */
    public record Abandoned(String requestLine, Duration waited) {}

    private final URI target;
    private final ServerSocket listener = new ServerSocket(0, 50, Ports.ADDRESS);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final List<Abandoned> abandoned = new CopyOnWriteArrayList<>();
    private volatile CountDownLatch flowing = new CountDownLatch(0);

    public StallingProxy(URI target) throws IOException {
        this.target = target;
        threads.execute(() -> quietly(this::accept));
    }

    /** The target's address with this proxy's port. */
    public URI address() {
        return URI.create("http://" + Ports.LOOPBACK + ":" + listener.getLocalPort() + target.getRawPath());
    }

    /** From now on requests are held back. */
    public void stall() {
        flowing = new CountDownLatch(1);
    }

    /** Passes on what was held back, for the clients that are still waiting. */
    public void resume() {
        flowing.countDown();
    }

    public List<Abandoned> abandoned() {
        return List.copyOf(abandoned);
    }

    private void accept() throws IOException {
        while (true) {
            Socket client = listener.accept();
            threads.execute(() -> quietly(() -> serve(client)));
        }
    }

    private void serve(Socket client) throws IOException {
        try (client;
                Socket server = new Socket(target.getHost(), target.getPort())) {
            for (Socket socket : List.of(client, server)) {
                socket.setTcpNoDelay(true);
                sockets.add(socket);
            }
            threads.execute(() -> quietly(() -> {
                try (client) {
                    server.getInputStream().transferTo(client.getOutputStream());
                }
            }));
            forward(client, server.getOutputStream());
        } finally {
            sockets.removeIf(Socket::isClosed);
        }
    }

    private void forward(Socket client, OutputStream server) throws IOException {
        ByteArrayOutputStream held = new ByteArrayOutputStream();
        byte[] buffer = new byte[65_536];
        Instant since = Instant.now();
        client.setSoTimeout(20);
        for (int count = 0; count >= 0; count = read(client, buffer)) {
            if (held.size() == 0) {
                since = Instant.now();
            }
            held.write(buffer, 0, count);
            if (flowing.getCount() == 0) {
                held.writeTo(server);
                held.reset();
            }
        }
        if (held.size() > 0) {
            abandoned.add(new Abandoned(
                    held.toString(ISO_8859_1).lines().findFirst().orElse(""), Duration.between(since, Instant.now())));
        }
    }

    /** Gives 0 if nothing has come yet, and -1 once the client is gone. */
    private static int read(Socket client, byte[] buffer) {
        try {
            return client.getInputStream().read(buffer);
        } catch (java.net.SocketTimeoutException e) {
            return 0;
        } catch (IOException e) {
            return -1;
        }
    }

    private interface Io {
        void run() throws IOException;
    }

    private static void quietly(Io io) {
        try {
            io.run();
        } catch (IOException | RejectedExecutionException e) {
            LOG.debug("A connection has ended", e);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdownNow();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}

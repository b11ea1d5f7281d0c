package io.tidemark.sandbox.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tidemark.services.Ports;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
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
    private volatile boolean stalled;
    private volatile boolean deaf;
    private volatile Predicate<String> lastHeard = request -> false;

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
        stalled = true;
    }

    /** Lets the next request whose first line matches reach the server, and then stalls for good, answers included. */
    public void dieAfter(Predicate<String> requestLine) {
        lastHeard = requestLine;
    }

    public boolean isDead() {
        return deaf;
    }

    /** Passes on what was held back, for the clients that are still waiting. */
    public void resume() {
        stalled = false;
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
            AtomicBoolean fatal = new AtomicBoolean();
            threads.execute(() -> quietly(() -> {
                try (client) {
                    answer(server, client, fatal);
                }
            }));
            forward(client, server.getOutputStream(), fatal);
        } finally {
            sockets.removeIf(Socket::isClosed);
        }
    }

    private void answer(Socket server, Socket client, AtomicBoolean fatal) throws IOException {
        byte[] buffer = new byte[65_536];
        InputStream answers = server.getInputStream();
        for (int count = answers.read(buffer); count >= 0; count = answers.read(buffer)) {
            // An interim answer only asks for the request's body.
            if (fatal.get() && !firstLine(buffer, count).startsWith("HTTP/1.1 100")) {
                stalled = true;
                deaf = true;
            }
            if (!deaf) {
                client.getOutputStream().write(buffer, 0, count);
            }
        }
    }

    private static String firstLine(byte[] bytes, int length) {
        return new String(bytes, 0, Math.min(length, 1024), ISO_8859_1)
                .lines()
                .findFirst()
                .orElse("");
    }

    private void forward(Socket client, OutputStream server, AtomicBoolean fatal) throws IOException {
        ByteArrayOutputStream held = new ByteArrayOutputStream();
        byte[] buffer = new byte[65_536];
        Instant since = Instant.now();
        client.setSoTimeout(20);
        for (int count = 0; count >= 0; count = read(client, buffer)) {
            if (held.size() == 0) {
                since = Instant.now();
            }
            held.write(buffer, 0, count);
            if (lastHeard.test(firstLine(buffer, count))) {
                fatal.set(true);
            }
            if (!stalled) {
                held.writeTo(server);
                held.reset();
            }
        }
        if (held.size() > 0) {
            abandoned.add(
                    new Abandoned(firstLine(held.toByteArray(), held.size()), Duration.between(since, Instant.now())));
        }
    }

    /** Gives 0 if nothing has come yet, and -1 once the client is gone. */
    private static int read(Socket client, byte[] buffer) {
        try {
            return client.getInputStream().read(buffer);
        } catch (SocketTimeoutException e) {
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

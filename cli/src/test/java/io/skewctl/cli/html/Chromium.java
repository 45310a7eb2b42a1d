package io.skewctl.cli.html;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One tab of the headless {@code chromium} on PATH, driven over the DevTools protocol. */
final class Chromium {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int PATIENCE_SECONDS = 120;

    private final BlockingQueue<String> inbox = new LinkedBlockingQueue<>();
    private final List<JsonNode> events = new ArrayList<>();
    private final Process process;
    private WebSocket socket;
    private String session;
    private int lastId;

    Chromium(Path profile) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--hide-scrollbars",
                "--remote-debugging-port=0",
                "--user-data-dir=" + profile));
        // Chromium refuses to start its sandbox as root.
        if (new UnixSystem().getUid() == 0) {
            command.add("--no-sandbox");
        }
        command.add("about:blank");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(profile.resolve("log").toFile())
                .start();
        try {
            connect(profile);
        } catch (IOException | RuntimeException e) {
            quit();
            throw e;
        }
    }

    /** Loads a file, and forgets the events of the one before. */
    void open(Path file) {
        events.clear();
        call("Page.navigate", Map.of("url", file.toUri().toString()));
        while (events("Page.loadEventFired").isEmpty()) {
            events.add(receive());
        }
    }

    /** @param media {@code screen} or {@code print} */
    void emulate(int width, String media, String scheme) {
        call(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
        call(
                "Emulation.setEmulatedMedia",
                Map.of("media", media, "features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    /** The value of a JavaScript expression, as text. The page's own policy does not bind the debugger. */
    String evaluate(String expression) {
        JsonNode reply = call(
                "Runtime.evaluate",
                Map.of("expression", "(async () => String(" + expression + "))()", "awaitPromise", true));
        assertThat(reply.has("exceptionDetails")).as(reply.toString()).isFalse();
        return reply.at("/result/value").asText();
    }

    /** Clicks with the mouse, so that a covered or hidden element does not respond. */
    void click(String selector) {
        String element = "document.querySelector('" + selector + "')";
        evaluate(element + ".scrollIntoView()");
        double x = Double.parseDouble(evaluate(element + ".getBoundingClientRect().x")) + 5;
        double y = Double.parseDouble(evaluate(element + ".getBoundingClientRect().y")) + 5;
        for (String type : List.of("mousePressed", "mouseReleased")) {
            call("Input.dispatchMouseEvent", Map.of("type", type, "x", x, "y", y, "button", "left", "clickCount", 1));
        }
    }

    void screenshot(Path file, int maxHeight) throws IOException {
        JsonNode size = call("Page.getLayoutMetrics", Map.of()).path("cssContentSize");
        Map<String, Integer> clip = Map.of(
                "x",
                0,
                "y",
                0,
                "width",
                size.path("width").asInt(),
                "height",
                Math.min(maxHeight, size.path("height").asInt()),
                "scale",
                1);
        JsonNode image = call("Page.captureScreenshot", Map.of("clip", clip, "captureBeyondViewport", true));
        Files.write(file, image.path("data").binaryValue());
    }

    /** The parameters of each such event since the page was opened. */
    List<JsonNode> events(String method) {
        return events.stream()
                .filter(event -> event.path("method").asText().equals(method))
                .map(event -> event.path("params"))
                .toList();
    }

    void quit() {
        if (socket == null) {
            process.destroy();
        } else {
            // Unlike a signal, this lets Chromium remove its temporary files.
            socket.sendText("{\"id\": 0, \"method\": \"Browser.close\"}", true).join();
        }
        process.onExit()
                .completeOnTimeout(process, PATIENCE_SECONDS, TimeUnit.SECONDS)
                .join();
        process.destroyForcibly();
    }

    private void connect(Path profile) throws IOException {
        Pattern listening = Pattern.compile("DevTools listening on (\\S+)\n");
        Matcher address = listening.matcher("");
        for (int tenths = 0;
                !address.reset(Files.readString(profile.resolve("log"))).find();
                tenths++) {
            if (!process.isAlive() || tenths > 10 * PATIENCE_SECONDS) {
                throw new IOException("chromium did not start: " + Files.readString(profile.resolve("log")));
            }
            LockSupport.parkNanos(100_000_000);
        }
        socket = HttpClient.newBuilder()
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()
                .newWebSocketBuilder()
                .buildAsync(URI.create(address.group(1)), new Listener())
                .join();
        String tab = call("Target.createTarget", Map.of("url", "about:blank"))
                .path("targetId")
                .asText();
        session = call("Target.attachToTarget", Map.of("targetId", tab, "flatten", true))
                .path("sessionId")
                .asText();
        List.of("Page", "Network", "Log").forEach(domain -> call(domain + ".enable", Map.of()));
    }

    private JsonNode call(String method, Map<String, ?> params) {
        var request = JSON.createObjectNode().put("id", ++lastId).put("method", method);
        request.set("params", JSON.valueToTree(params));
        if (session != null) {
            request.put("sessionId", session);
        }
        socket.sendText(request.toString(), true).join();
        JsonNode message = receive();
        for (; message.path("id").asInt() != lastId; message = receive()) {
            events.add(message);
        }
        assertThat(message.has("error"))
                .as("%s: %s", method, message.path("error"))
                .isFalse();
        return message.path("result");
    }

    private JsonNode receive() {
        try {
            return JSON.readTree(
                    Objects.requireNonNull(inbox.poll(PATIENCE_SECONDS, TimeUnit.SECONDS), "chromium is silent"));
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private final class Listener implements WebSocket.Listener {
        private final StringBuilder message = new StringBuilder();

        @Override
        public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
            message.append(part);
            if (last) {
                inbox.add(message.toString());
                message.setLength(0);
            }
            return WebSocket.Listener.super.onText(from, part, last);
        }
    }
}

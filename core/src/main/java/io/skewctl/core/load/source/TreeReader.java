package io.skewctl.core.load.source;

import io.skewctl.core.concurrent.Background;
import io.skewctl.core.document.LimitedInput;
import io.skewctl.core.load.coverage.CoverageEvidence;
import io.skewctl.core.report.InputException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Parses a tree's files in parallel and takes them in one by one, in the order given, so that nothing depends on the
 * number of threads. A damaged file is named and lowers coverage.
 */
public final class TreeReader implements AutoCloseable {
    /** A larger file is streamed, because its objects would take too much memory while they waited. */
    public static final int LARGEST_PARALLEL = 8 << 20;

    private static final int MOST_WAITING_BYTES = 32 << 20;

    /** Where a tree's objects go. */
    public interface Sink extends ObjectStream.Sink {
        /** The objects that follow are from this file. */
        void startFile(String name, Layout.Place place);
    }

    private record Parsing(TreeFile file, CompletableFuture<ParsedFile> result) {}

    private final Sink loaded;
    private final CoverageEvidence evidence;
    private final ExecutorService threads =
            Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    private final Deque<Parsing> waiting = new ArrayDeque<>();
    private final Map<String, Layout.Place> places = new LinkedHashMap<>();
    private long waitingBytes;

    public TreeReader(Sink loaded, CoverageEvidence evidence) {
        this.loaded = loaded;
        this.evidence = evidence;
    }

    /** A file larger than {@link #LARGEST_PARALLEL} has been read when this returns. */
    void read(TreeFile file) {
        if (file.size() > LARGEST_PARALLEL) {
            takeInDownTo(-1);
            takeIn(file, () -> file.read(loaded));
        } else {
            waiting.add(new Parsing(file, CompletableFuture.supplyAsync(() -> ParsedFile.of(file), threads)));
            waitingBytes += file.size();
            takeInDownTo(MOST_WAITING_BYTES);
        }
    }

    void link(String name, Layout.Place place) {
        places.put(name, place);
        evidence.warn(name + " is a link and was not followed. Name its target on the command line to read it.");
        if (place.kind() != null && place.layout() != Layout.LOOSE) {
            evidence.incomplete(place.kind(), name + " is a link");
        }
    }

    /** Takes in the files that are left. Returns whether the tree had any to read. */
    boolean finish(TreeIndex index) {
        takeInDownTo(-1);
        places.forEach((name, place) -> evidence.selection(name, place.whyPartial(index::has)));
        return !places.isEmpty();
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private void takeInDownTo(long bytes) {
        while (!waiting.isEmpty() && waitingBytes > bytes) {
            Parsing next = waiting.remove();
            waitingBytes -= next.file().size();
            takeIn(next.file(), () -> Background.await(next.result()).replay(loaded));
        }
    }

    private void takeIn(TreeFile file, Runnable reading) {
        places.put(file.name(), file.place());
        loaded.startFile(file.name(), file.place());
        try {
            reading.run();
        } catch (InputException e) {
            if (e.getCause() instanceof LimitedInput.Exceeded) {
                throw e;
            }
            evidence.damaged(file.place().kind(), String.valueOf(e.getMessage()));
        }
    }
}

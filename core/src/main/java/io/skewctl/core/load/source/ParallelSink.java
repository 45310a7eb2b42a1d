package io.skewctl.core.load.source;

import io.skewctl.core.concurrent.Background;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Lets one thread parse a large file while another turns its objects into records. The objects reach the sink in order,
 * and the first fault in the file is the one reported, so the result is that of a single thread.
 */
public final class ParallelSink {
    private static final int BATCH = 64;
    /** Bounds the memory that parsed objects take while they wait. */
    private static final int MOST_BATCHES_AHEAD = 6;

    private final ObjectStream.Sink sink;
    private final Deque<CompletableFuture<Void>> handedOver = new ArrayDeque<>();
    private final ExecutorService worker = Executors.newSingleThreadExecutor();
    private CompletableFuture<Void> last = CompletableFuture.allOf();
    private List<Consumer<ObjectStream.Sink>> batch = new ArrayList<>();

    private ParallelSink(ObjectStream.Sink sink) {
        this.sink = sink;
    }

    public static <T> T between(Function<ObjectStream.Sink, T> reader, ObjectStream.Sink sink) {
        ParallelSink parallel = new ParallelSink(sink);
        try {
            return reader.apply(new DeferredSink(parallel::add));
        } finally {
            // An error found here is earlier in the file than the reader's error, so it is the one reported.
            parallel.finish();
        }
    }

    private void add(Consumer<ObjectStream.Sink> task) {
        batch.add(task);
        if (batch.size() == BATCH) {
            List<Consumer<ObjectStream.Sink>> full = batch;
            batch = new ArrayList<>();
            last = last.thenRunAsync(() -> full.forEach(each -> each.accept(sink)), worker);
            handedOver.add(last);
            if (handedOver.size() > MOST_BATCHES_AHEAD) {
                Background.await(handedOver.remove());
            }
        }
    }

    private void finish() {
        try {
            Background.await(last);
            batch.forEach(task -> task.accept(sink));
        } finally {
            worker.shutdown();
        }
    }
}

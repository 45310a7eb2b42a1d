package io.skewctl.core.load;

import io.skewctl.core.document.Value;
import io.skewctl.core.report.InputException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps what one thread found in a file, for another to take in later. */
final class Recording implements ObjectStream.Sink {
    private final List<Consumer<ObjectStream.Sink>> calls = new ArrayList<>();
    private @Nullable InputException failure;

    private Recording() {}

    static Recording of(TreeFile file) {
        Recording recording = new Recording();
        try {
            file.read(recording);
        } catch (InputException e) {
            recording.failure = e;
        }
        return recording;
    }

    /** Does all that reading the file into the sink would have done, failure included. */
    void replay(ObjectStream.Sink sink) {
        calls.forEach(call -> call.accept(sink));
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public void object(Kind kind, Value object) {
        calls.add(sink -> sink.object(kind, object));
    }

    @Override
    public void listed(Kind kind) {
        calls.add(sink -> sink.listed(kind));
    }

    @Override
    public void incomplete(Kind kind, String why) {
        calls.add(sink -> sink.incomplete(kind, why));
    }

    @Override
    public void selection(String why) {
        calls.add(sink -> sink.selection(why));
    }

    @Override
    public void taken(Instant time) {
        calls.add(sink -> sink.taken(time));
    }

    @Override
    public void warn(String warning) {
        calls.add(sink -> sink.warn(warning));
    }
}

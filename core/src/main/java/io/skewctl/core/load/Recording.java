package io.skewctl.core.load;

import io.skewctl.core.report.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps what one thread found in a file, for another to take in later. */
final class Recording {
    private final List<Consumer<ObjectStream.Sink>> calls = new ArrayList<>();
    private @Nullable InputException failure;

    private Recording() {}

    static Recording of(TreeFile file) {
        Recording recording = new Recording();
        try {
            file.read(new Deferred(recording.calls::add));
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
}

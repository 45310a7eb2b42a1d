package io.skewctl.core.load;

import io.skewctl.core.document.Documents;
import io.skewctl.core.report.InputException;
import java.io.IOException;
import java.io.InputStream;

/**
 * A file of a directory or archive.
 *
 * @param name what messages call it
 * @param size in bytes, as stored
 */
record TreeFile(String name, Layout.Place place, long size, Opener opener) {
    /** Gives the file's bytes. */
    interface Opener {
        InputStream open() throws IOException;
    }

    /** Hands over the file's objects. One that is damaged throws, perhaps after handing over some. */
    void read(ObjectStream.Sink sink) {
        ObjectStream.Content content;
        try (InputStream in = opener.open()) {
            Limits.checkSize(size);
            content = ObjectStream.read(name, Packaging.open(in).content(), place, sink);
        } catch (IOException e) {
            throw Documents.unreadable(name, e);
        }
        Kind kind = place.kind();
        if (content == ObjectStream.Content.OBJECTS) {
            if (kind != null && place.layout() != Layout.LOOSE) {
                sink.listed(kind);
            }
        } else if (kind != null) {
            throw new InputException(name + " holds no objects, as when a request fails");
        } else if (content != ObjectStream.Content.DATA) {
            sink.warn(name + " holds no objects, as when a request fails. What belongs in it is missing.");
        }
    }
}

package io.skewctl.core.document;

import io.skewctl.core.report.Header;
import io.skewctl.core.report.InputException;
import java.nio.file.Path;
import java.util.List;

/** Opens what an earlier run wrote with {@code -o json} or {@code -o yaml}. */
public final class SavedResult {
    private SavedResult() {}

    /** The file's one document. {@code what} is what messages call such a file, and {@code command} saves one. */
    public static Value read(Path file, String kind, String what, String command) {
        List<Value> documents = Documents.read(file);
        String found = documents.size() == 1 && documents.get(0).isObject()
                ? documents.get(0).get("kind").text("")
                : "";
        if (!found.equals(kind)) {
            throw new InputException(file + ": this is not a " + what
                    + (found.isEmpty() ? "" : ": its kind is " + found + ", not " + kind) + ". Save one with: "
                    + command);
        }
        Value version = documents.get(0).get("apiVersion");
        if (!version.text(Header.API_VERSION).equals(Header.API_VERSION)) {
            throw version.expected(Header.API_VERSION);
        }
        return documents.get(0);
    }
}

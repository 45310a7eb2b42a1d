package io.skewctl.core.document;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.io.input.ReadAheadInputStream;

/**
 * A large dump without the spaces that start its lines. They are three fifths of what kubectl prints, and the parser,
 * which sets the pace of loading, would look at them one by one. No JSON string holds a line break, so none is changed,
 * and lines keep their numbers.
 */
public final class Unindented extends FilterInputStream {
    private static final byte[] SPACES = " ".repeat(64).getBytes(StandardCharsets.US_ASCII);
    private static final int READ_AHEAD_BYTES = 1 << 20;

    /** So much is still in the processor's cache after it has been read. */
    private static final int CACHED_BYTES = 64 << 10;

    private Unindented(InputStream in) {
        super(in);
    }

    /** Reads and unindents JSON in UTF-8 on a thread of its own, until it is closed. Anything else stays as it is. */
    public static InputStream ahead(InputStream file) throws IOException {
        PushbackInputStream in = new PushbackInputStream(file, Tokens.HEAD_BYTES);
        byte[] head = Tokens.peek(in);
        // Wider encodings and archives have zero bytes.
        if (!Tokens.isJson(head) || IntStream.range(0, head.length).anyMatch(i -> head[i] == 0)) {
            return in;
        }
        return ReadAheadInputStream.builder()
                .setInputStream(new Unindented(in))
                .setBufferSize(READ_AHEAD_BYTES)
                .get();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = in.read(bytes, offset, Math.min(length, CACHED_BYTES));
        return count <= 0 ? count : compact(bytes, offset, offset + count) - offset;
    }

    /** Returns the new end. Some spaces stay, such as those near the end, which does no harm. */
    private static int compact(byte[] bytes, int start, int end) {
        int kept = start;
        int next = start;
        while (next < end) {
            byte b = bytes[next++];
            bytes[kept++] = b;
            if (b == '\n' && next + SPACES.length <= end) {
                next += Math.max(0, Arrays.mismatch(bytes, next, next + SPACES.length, SPACES, 0, SPACES.length));
            }
        }
        return kept;
    }
}

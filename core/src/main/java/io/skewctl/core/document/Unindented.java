package io.skewctl.core.document;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.apache.commons.io.input.ReadAheadInputStream;

/**
 * A large dump without the spaces that start its lines. They are three fifths of what kubectl prints, and the parser,
 * which sets the pace of loading, would look at them one by one. No JSON string holds a line break, so none is changed,
 * and lines keep their numbers.
 */
public final class Unindented extends InputStream {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
    private static final long LINE_BREAKS = '\n' * EACH_BYTE;
    private static final long SPACES = ' ' * EACH_BYTE;
    private static final int READ_AHEAD_BYTES = 1 << 20;

    /** Small enough to stay in the processor's cache. */
    private final byte[] source = new byte[64 << 10];

    private final InputStream in;

    private Unindented(InputStream in) {
        this.in = in;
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
    public void close() throws IOException {
        in.close();
    }

    /** A byte at a time, nothing is left out. */
    @Override
    public int read() throws IOException {
        return in.read();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = in.read(source, 0, Math.min(length, source.length));
        return count <= 0 ? count : copy(count, bytes, offset) - offset;
    }

    /** Works on eight bytes at a time, and returns the end of the copy. The last few stay as they are. */
    private int copy(int count, byte[] target, int start) {
        int from = 0;
        int to = start;
        while (from + Long.BYTES <= count) {
            long word = (long) WORDS.get(source, from);
            WORDS.set(target, to, word);
            int lineBreak = firstZeroByte(word ^ LINE_BREAKS);
            int kept = Math.min(lineBreak + 1, Long.BYTES);
            from += kept;
            to += kept;
            if (lineBreak < Long.BYTES) {
                from = afterSpaces(from, count);
            }
        }
        System.arraycopy(source, from, target, to, count - from);
        return to + count - from;
    }

    private int afterSpaces(int start, int count) {
        int at = start;
        for (; at + Long.BYTES <= count; at += Long.BYTES) {
            long others = (long) WORDS.get(source, at) ^ SPACES;
            if (others != 0) {
                return at + Long.numberOfTrailingZeros(others) / Byte.SIZE;
            }
        }
        return at;
    }

    /** From 0 to 7, or 8 for none. Taking one from each byte sets the top bit of a zero, which did not have it. */
    private static int firstZeroByte(long word) {
        return Long.numberOfTrailingZeros((word - EACH_BYTE) & ~word & (0x80 * EACH_BYTE)) / Byte.SIZE;
    }
}

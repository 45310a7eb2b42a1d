package io.skewctl.core.document;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongPredicate;

/** Counts the bytes that pass, and stops at a limit. Closing it leaves the source open. */
public final class LimitedInput extends InputStream {
    /** The input is past one of the stated limits. */
    public static final class Exceeded extends IOException {
        private static final long serialVersionUID = 1;

        /** The cause is a clause about the input, such as "it is larger than 1 GiB". */
        public Exceeded(String cause) {
            super(cause);
        }
    }

    private final InputStream in;
    private final LongPredicate tooMany;
    private final String cause;
    private long count;

    /** Fails with {@code cause} once {@code tooMany} holds for the number of bytes read. */
    public LimitedInput(InputStream in, LongPredicate tooMany, String cause) {
        this.in = in;
        this.tooMany = tooMany;
        this.cause = cause;
    }

    public long count() {
        return count;
    }

    @Override
    public int read() throws IOException {
        int b = in.read();
        add(b < 0 ? 0 : 1);
        return b;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int read = in.read(bytes, offset, length);
        add(Math.max(0, read));
        return read;
    }

    private void add(int bytes) throws Exceeded {
        count += bytes;
        if (tooMany.test(count)) {
            throw new Exceeded(cause);
        }
    }
}

package io.skewctl.core.document;

import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A {@code kubectl cluster-info dump} with its container logs blanked out. Lines keep their numbers. */
final class WithoutLogs extends InputStream {
    private static final byte[] START = "==== START logs for ".getBytes(StandardCharsets.US_ASCII);
    /** It can stand anywhere in a line, because a log need not end with a line break. */
    private static final byte[] END = "= END logs for ".getBytes(StandardCharsets.US_ASCII);

    private final PushbackInputStream in;
    private boolean atLineStart = true;
    private boolean inLog;
    private boolean sawLog;
    private int endMatched;

    WithoutLogs(InputStream in) {
        this.in = new PushbackInputStream(in, START.length);
    }

    Tokens.Logs logs() {
        if (!sawLog) {
            return Tokens.Logs.NONE;
        }
        return inLog && endMatched < END.length ? Tokens.Logs.CUT_OFF : Tokens.Logs.WHOLE;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        int kept = offset;
        while (kept == offset && length > 0) {
            int count = in.read(bytes, offset, length);
            if (count < 0) {
                return -1;
            }
            for (int i = offset; i < offset + count; i++) {
                byte b = bytes[i];
                if (b == '=' && atLineStart && !inLog && startsLog(bytes, i, offset + count)) {
                    inLog = true;
                    sawLog = true;
                    endMatched = 0;
                }
                atLineStart = b == '\n';
                if (inLog) {
                    seekEnd(b);
                }
                if (!inLog || atLineStart) {
                    bytes[kept++] = b;
                }
            }
        }
        return kept - offset;
    }

    private void seekEnd(byte b) {
        if (endMatched == END.length) {
            inLog = b != '\n';
        } else if (b == END[endMatched]) {
            endMatched++;
        } else {
            endMatched = b == END[0] ? 1 : 0;
        }
    }

    private boolean startsLog(byte[] bytes, int from, int end) throws IOException {
        int here = Math.min(end - from, START.length);
        byte[] ahead = in.readNBytes(START.length - here);
        in.unread(ahead);
        return Arrays.equals(bytes, from, from + here, START, 0, here)
                && Arrays.equals(ahead, 0, ahead.length, START, here, START.length);
    }
}

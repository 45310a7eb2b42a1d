package io.skewctl.core.document;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** Reads timestamps. */
final class Times {
    private static final String API_FORM = "0000-00-00T00:00:00Z";

    private Times() {}

    /** @throws DateTimeException if the text is not an RFC 3339 time */
    static Instant parse(String text) {
        // Every pod has several times in the API server's form, and the general parser is slow.
        if (hasApiForm(text)) {
            LocalDate day = LocalDate.of(100 * pair(text, 0) + pair(text, 2), pair(text, 5), pair(text, 8));
            LocalTime time = LocalTime.of(pair(text, 11), pair(text, 14), pair(text, 17));
            return Instant.ofEpochSecond(day.toEpochSecond(time, ZoneOffset.UTC));
        }
        // YAML libraries write a space where RFC 3339 has the T.
        return OffsetDateTime.parse(text.replace(' ', 'T')).toInstant();
    }

    private static boolean hasApiForm(String text) {
        boolean matches = text.length() == API_FORM.length();
        for (int i = 0; matches && i < text.length(); i++) {
            char c = text.charAt(i);
            matches = API_FORM.charAt(i) == (c >= '0' && c <= '9' ? '0' : c);
        }
        return matches;
    }

    /** The number that two digits make. */
    private static int pair(String text, int start) {
        return 10 * (text.charAt(start) - '0') + (text.charAt(start + 1) - '0');
    }
}

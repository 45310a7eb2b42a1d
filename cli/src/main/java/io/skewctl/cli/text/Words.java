package io.skewctl.cli.text;

import io.skewctl.cli.terminal.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Small pieces of English. */
public final class Words {
    private Words() {}

    /** {@code 1 node}, {@code 1,200 nodes}. */
    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** {@code a}, {@code a and b}, {@code a, b and c}. */
    static String list(List<String> items) {
        int last = items.size() - 1;
        return last < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
    }

    /** {@code a, b and 7 more}, unless the page shows everything. */
    static String list(List<String> items, int limit, Page page) {
        return list(items, page.limit(limit));
    }

    /** {@code a, b and 7 more}. A list only one too long stays whole. */
    public static String list(List<String> items, int limit) {
        if (items.size() - 1 <= limit) {
            return list(items);
        }
        List<String> shown = new ArrayList<>(items.subList(0, limit));
        shown.add(String.format(Locale.ROOT, "%,d more", items.size() - limit));
        return list(shown);
    }

    /** A constant as users type and read it. */
    public static String name(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}

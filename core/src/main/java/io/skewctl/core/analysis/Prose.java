package io.skewctl.core.analysis;

import io.skewctl.core.model.Resources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Numbers and names as they read in a sentence. */
final class Prose {
    static final int MOST_NAMED = 5;

    private Prose() {}

    /** {@code 1 pod}, {@code 1,000 pods}. */
    static String count(long number, String noun) {
        String digits = Long.toString(number);
        StringBuilder grouped = new StringBuilder(digits);
        for (int at = digits.length() - 3; at > 0; at -= 3) {
            grouped.insert(at, ',');
        }
        return grouped + " " + noun + (number == 1 ? "" : "s");
    }

    /** The word that agrees with a number. */
    static String agree(long number, String one, String many) {
        return number == 1 ? one : many;
    }

    /** {@code a, b and c}; a long list ends in {@code and 7 more}. */
    static String list(Collection<String> items) {
        return list(items, item -> item);
    }

    static <T> String list(Collection<T> items, Function<T, String> name) {
        int named = items.size() > MOST_NAMED ? MOST_NAMED - 1 : items.size();
        List<String> parts =
                new ArrayList<>(items.stream().limit(named).map(name).toList());
        if (named < items.size()) {
            parts.add((items.size() - named) + " more");
        }
        int last = parts.size() - 1;
        return last < 1
                ? String.join("", parts)
                : String.join(", ", parts.subList(0, last)) + " and " + parts.get(last);
    }

    static String percent(double value) {
        return Math.round(value) + "%";
    }

    static String resource(String name) {
        return name.equals(Resources.CPU) ? "CPU" : name;
    }

    /** Joins the sentences that are not empty. */
    static String sentences(String... parts) {
        return Arrays.stream(parts).filter(part -> !part.isEmpty()).collect(Collectors.joining(" "));
    }

    /** To one decimal place, for a metric. */
    static double rounded(double value) {
        return Math.round(value * 10) / 10.0;
    }
}

package io.skewctl.cli.text;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Grouping that keeps the order of the result. */
public final class Groups {
    private Groups() {}

    /** One list for each distinct key, in order of first appearance. */
    public static <T> List<List<T>> by(List<T> items, Function<T, ?> key) {
        Map<Object, List<T>> groups = new LinkedHashMap<>();
        for (T item : items) {
            groups.computeIfAbsent(key.apply(item), unused -> new ArrayList<>()).add(item);
        }
        return List.copyOf(groups.values());
    }

    /** One list for each stretch of neighbours with the same key. */
    public static <T> List<List<T>> runs(List<T> items, Function<T, ?> key) {
        List<List<T>> runs = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= items.size(); end++) {
            if (end == items.size() || !key.apply(items.get(end)).equals(key.apply(items.get(start)))) {
                runs.add(items.subList(start, end));
                start = end;
            }
        }
        return runs;
    }
}

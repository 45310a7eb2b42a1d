package io.skewctl.cli.html;

import java.util.List;

/** The start of a list. Every list that grows with the cluster is cut, and the page says by how much. */
public record Excerpt<T>(List<T> shown, List<T> rest) {
    public static <T> Excerpt<T> of(List<T> items, int limit) {
        int end = Math.min(limit, items.size());
        return new Excerpt<>(items.subList(0, end), items.subList(end, items.size()));
    }

    public int hidden() {
        return rest.size();
    }
}

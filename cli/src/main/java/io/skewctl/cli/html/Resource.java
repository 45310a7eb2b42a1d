package io.skewctl.cli.html;

import io.skewctl.cli.text.Words;
import io.skewctl.core.report.NodeUsage;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** What the heat map can show. */
public enum Resource {
    PODS("Pods", "Pod slots in use"),
    CPU("CPU", "CPU requested"),
    MEMORY("Memory", "Memory requested");

    private static final double MILLICORES = 1000;
    private static final double GIB = 1 << 30;

    private final String label;
    private final String measure;

    Resource(String label, String measure) {
        this.label = label;
        this.measure = measure;
    }

    /** Its name in a result's maps and in the stylesheet. */
    public String key() {
        return Words.name(this);
    }

    public String label() {
        return label;
    }

    public String measure() {
        return measure;
    }

    /** The requested share of all that these nodes can hold. */
    public long percent(List<NodeUsage> nodes) {
        double allocatable = sum(nodes, NodeUsage::allocatable);
        return allocatable == 0 ? 0 : Math.round(100 * sum(nodes, NodeUsage::requested) / allocatable);
    }

    /** Such as {@code 3.5 of 8.0 cores}. */
    public String amount(List<NodeUsage> nodes) {
        double requested = sum(nodes, NodeUsage::requested);
        double allocatable = sum(nodes, NodeUsage::allocatable);
        return switch (this) {
            case PODS -> String.format(Locale.ROOT, "%,.0f of %,.0f pods", requested, allocatable);
            case CPU ->
                String.format(Locale.ROOT, "%,.1f of %,.1f cores", requested / MILLICORES, allocatable / MILLICORES);
            case MEMORY -> String.format(Locale.ROOT, "%,.1f of %,.1f GiB", requested / GIB, allocatable / GIB);
        };
    }

    private double sum(List<NodeUsage> nodes, Function<NodeUsage, Map<String, Long>> amounts) {
        String key = key();
        return nodes.stream()
                .mapToDouble(node -> amounts.apply(node).getOrDefault(key, 0L))
                .sum();
    }
}

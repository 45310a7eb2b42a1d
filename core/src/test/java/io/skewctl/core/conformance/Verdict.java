package io.skewctl.core.conformance;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a scheduler made of one probe: the weighted scores of each feasible node, by plugin. A fixture holds one a line.
 */
record Verdict(String config, String pod, SortedMap<String, Map<String, Integer>> nodes) {
    static final Path FIXTURES = Path.of("src", "test", "resources", "verdicts");

    /** The columns of a fixture. */
    static final List<String> SCORERS = List.of(
            "TaintToleration",
            "NodeAffinity",
            "PodTopologySpread",
            "InterPodAffinity",
            "NodeResourcesFit",
            "NodeResourcesBalancedAllocation",
            "ImageLocality");

    /** Such as {@code default shop/web-0: n1=300,0,200,0,71,100,0 n2=...}. A lone feasible node is never scored. */
    String line() {
        StringBuilder line = new StringBuilder(config + " " + pod + ":");
        nodes.forEach(
                (node, scores) -> line.append(" ").append(nodes.size() == 1 ? node : node + "=" + columns(scores)));
        return line.toString();
    }

    /** A scorer that a new release brings is named, so that it shows as a difference. */
    private static String columns(Map<String, Integer> scores) {
        Stream<String> known =
                SCORERS.stream().map(plugin -> scores.getOrDefault(plugin, 0).toString());
        Stream<String> unknown = scores.keySet().stream()
                .filter(plugin -> !SCORERS.contains(plugin) && scores.get(plugin) != 0)
                .sorted()
                .map(plugin -> plugin + ":" + scores.get(plugin));
        return Stream.concat(known, unknown).collect(Collectors.joining(","));
    }
}

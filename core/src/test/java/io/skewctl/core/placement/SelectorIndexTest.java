package io.skewctl.core.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.model.LabelSelector;
import io.skewctl.core.model.Requirement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SelectorIndexTest {
    @Test
    void offersEverySelectorThatMatchesInTheOrderAddedAndLeavesOutOtherApps() {
        SelectorIndex<String> index = new SelectorIndex<>();
        index.add(LabelSelector.of(Map.of("tier", "front")), "front");
        index.add(LabelSelector.of(Map.of("app", "db")), "db");
        index.add(
                new LabelSelector(List.of(new Requirement("app", Requirement.Operator.IN, List.of("db", "web")))),
                "either");
        index.add(LabelSelector.of(Map.of("app", "web", "tier", "front")), "web");
        index.add(
                new LabelSelector(List.of(new Requirement("app", Requirement.Operator.NOT_IN, List.of("db")))),
                "not db");
        index.add(LabelSelector.EVERYTHING, "all");

        assertThat(index.candidates(Map.of("app", "web", "tier", "front")))
                .containsExactly("front", "either", "web", "not db", "all");
    }
}

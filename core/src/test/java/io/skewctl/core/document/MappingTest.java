package io.skewctl.core.document;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MappingTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 3, 16, 17, 100})
    void behavesAsAnyMapThatKeepsItsOrder(int size) {
        Mapping mapping = new Mapping();
        Map<String, Object> expected = new LinkedHashMap<>();
        for (int i = size; i > 0; i--) {
            mapping.add("key" + i, List.of(i));
            expected.put("key" + i, List.of(i));
            assertThat(mapping).hasSameHashCodeAs(expected);
        }

        assertThat(mapping)
                .isEqualTo(expected)
                .containsExactlyEntriesOf(expected)
                .doesNotContainKey("key0");
        assertThat(expected).isEqualTo(mapping);
        expected.put("key1", "other");
        assertThat(mapping).isNotEqualTo(expected);
    }
}

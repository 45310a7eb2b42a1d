package io.skewctl.core.load.fields;

import static org.assertj.core.api.Assertions.assertThat;

import io.skewctl.core.document.Projection;
import io.skewctl.core.load.objects.AppliedFields;
import io.skewctl.core.load.objects.Kind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FieldTableTest {
    private record Leaf(Kind kind, List<String> path, FieldTable.Place place) {
        boolean isKept() {
            return isKeptBy(kind.fields());
        }

        boolean isKeptBy(Projection fields) {
            Object tree = "x";
            for (int i = path.size() - 1; i >= 0; i--) {
                tree = Map.of(path.get(i), tree);
            }
            return fields.trim(tree).equals(tree);
        }
    }

    private static List<Leaf> leaves(FieldTable.Place place) {
        List<Leaf> leaves = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            collect(kind, kind.toString(), List.of(), leaves);
        }
        return leaves.stream().filter(leaf -> leaf.place() == place).toList();
    }

    private static void collect(Kind kind, String type, List<String> above, List<Leaf> leaves) {
        FieldTable.fieldsOf(type).forEach((name, field) -> {
            List<String> path = Stream.concat(above.stream(), Stream.of(name)).toList();
            if (field.type() == null) {
                leaves.add(new Leaf(kind, path, field.place()));
            } else {
                assertThat(FieldTable.fieldsOf(field.type())).as(field.type()).isNotEmpty();
                collect(kind, field.type(), path, leaves);
            }
        });
    }

    @Test
    void whatIsModelledIsRead() {
        List<Leaf> modelled = leaves(FieldTable.Place.MODELLED);
        assertThat(modelled).isNotEmpty();
        assertThat(modelled.stream().filter(leaf -> !leaf.isKept())).isEmpty();
    }

    @Test
    void whatIsCheckedIsReadAndNotKept() {
        assertThat(leaves(FieldTable.Place.CHECKED))
                .isNotEmpty()
                .allMatch(leaf -> leaf.isKeptBy(AppliedFields.of(leaf.kind())) && !leaf.isKept());
    }

    @Test
    void whatIsUnmodelledIsKeptOnAKindThatReportsIt() {
        Set<Kind> reporting = EnumSet.of(
                Kind.POD,
                Kind.CLAIM,
                Kind.NAMESPACE,
                Kind.RESOURCE_SLICE,
                Kind.RESOURCE_CLAIM,
                Kind.RESOURCE_CLAIM_TEMPLATE);
        assertThat(leaves(FieldTable.Place.UNMODELLED))
                .isNotEmpty()
                .allMatch(leaf -> leaf.isKept() && (leaf.kind().isController() || reporting.contains(leaf.kind())));
    }
}

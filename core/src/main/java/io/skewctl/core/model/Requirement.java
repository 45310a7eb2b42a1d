package io.skewctl.core.model;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One expression of a label selector or node selector. */
public record Requirement(String key, Operator operator, List<String> values) {

    /** Kubernetes' selector operators. Each prints as Kubernetes spells it. */
    public enum Operator {
        IN("In"),
        NOT_IN("NotIn"),
        EXISTS("Exists"),
        DOES_NOT_EXIST("DoesNotExist"),
        GT("Gt"),
        LT("Lt");

        private final String spelling;

        Operator(String spelling) {
            this.spelling = spelling;
        }

        public static Optional<Operator> spelled(String text) {
            return Arrays.stream(values())
                    .filter(operator -> operator.spelling.equals(text))
                    .findFirst();
        }

        @Override
        public String toString() {
            return spelling;
        }
    }

    public static Requirement equal(String key, String value) {
        return new Requirement(key, Operator.IN, List.of(value));
    }

    public boolean matches(Map<String, String> labels) {
        return accepts(labels.get(key));
    }

    /** Whether the label's value passes; null stands for a missing label. */
    public boolean accepts(@Nullable String value) {
        return switch (operator) {
            case IN -> value != null && values.contains(value);
            case NOT_IN -> value == null || !values.contains(value);
            case EXISTS -> value != null;
            case DOES_NOT_EXIST -> value == null;
            case GT -> compare(value) > 0;
            case LT -> compare(value) < 0;
        };
    }

    /** Compares as integers. Anything else gives 0, which neither Gt nor Lt accepts. */
    private int compare(@Nullable String value) {
        if (value == null || values.size() != 1) {
            return 0;
        }
        try {
            return Long.compare(Long.parseLong(value), Long.parseLong(values.get(0)));
        } catch (NumberFormatException notAnInteger) {
            return 0;
        }
    }

    @Override
    public String toString() {
        String listed = String.join(",", values);
        return switch (operator) {
            case IN -> values.size() == 1 ? key + "=" + listed : key + " in (" + listed + ")";
            case NOT_IN -> key + " notin (" + listed + ")";
            case EXISTS -> key;
            case DOES_NOT_EXIST -> "!" + key;
            case GT -> key + ">" + listed;
            case LT -> key + "<" + listed;
        };
    }
}

package io.skewctl.cli.command;

import io.skewctl.core.report.Allow;
import io.skewctl.core.report.Goal;
import io.skewctl.core.report.Prose;
import io.skewctl.core.report.Severity;
import io.skewctl.core.report.Steer;
import io.skewctl.core.report.Survival;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Readers of option values, with errors in the user's words rather than Java's. */
final class Converters {
    private Converters() {}

    /** One of a few words, in any letter case. As an iterable it feeds help and shell completion. */
    static class Choice<T> implements ITypeConverter<T>, Iterable<String> {
        private final Map<String, T> values = new LinkedHashMap<>();

        Choice(List<T> allowed, Function<T, String> name) {
            allowed.forEach(value -> values.put(name.apply(value), value));
        }

        @Override
        public T convert(String word) {
            T value = values.get(word.strip().toLowerCase(Locale.ROOT));
            if (value == null) {
                throw new TypeConversionException("'" + word + "' is not one of " + String.join(", ", this));
            }
            return value;
        }

        @Override
        public Iterator<String> iterator() {
            return values.keySet().iterator();
        }
    }

    static final class Goals extends Choice<Goal> {
        Goals() {
            super(List.of(Goal.values()), Prose::name);
        }
    }

    static final class Allowances extends Choice<Allow> {
        Allowances() {
            super(List.of(Allow.values()), Allow::toString);
        }
    }

    static final class Survivals extends Choice<Survival> {
        Survivals() {
            super(List.of(Survival.values()), Survival::toString);
        }
    }

    static final class Steering extends Choice<Steer> {
        Steering() {
            super(List.of(Steer.values()), Prose::name);
        }
    }

    static final class FailOn extends Choice<Severity> {
        FailOn() {
            super(List.of(Severity.WARNING, Severity.CRITICAL), Prose::name);
        }
    }

    static final class Count implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            if (!text.strip().matches("\\d{1,9}")) {
                throw new TypeConversionException("'" + text + "' is not a whole number, 0 or more"
                        + (text.strip().matches("\\d+") ? ", of up to nine digits" : ""));
            }
            return Integer.valueOf(text.strip());
        }
    }

    /** An amount of money. A currency sign and a decimal comma are fine. */
    static final class Amount implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            String bare = text.strip().replaceAll("^\\p{Sc}|\\p{Sc}$", "");
            if (!bare.matches("\\d{1,9}(\\.\\d+|,\\d{1,2})?|\\.\\d+")) {
                throw new TypeConversionException("'" + text + "' is not an amount such as 0.25");
            }
            return Double.valueOf(bare.replace(',', '.'));
        }
    }

    static final class Percent implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            if (!text.strip().matches("(\\d{1,2}([.,]\\d+)?|100([.,]0+)?)%?")) {
                throw new TypeConversionException("'" + text + "' is not a percentage from 0 to 100, such as 15");
            }
            return Double.valueOf(text.strip().replace("%", "").replace(',', '.'));
        }

        /** What to say of a bare 0.15, which is more likely a slip for 15 than meant. */
        static Optional<String> doubt(String text) {
            String typed = text.strip();
            if (!typed.matches("0+[.,]0*[1-9]\\d*")) {
                return Optional.empty();
            }
            String meant =
                    new BigDecimal(typed.replace(',', '.')).movePointRight(2).toPlainString();
            return Optional.of(typed + " is taken as " + typed + "%. For " + meant + "% write " + meant + "; " + typed
                    + "% draws no warning.");
        }
    }

    static final class Time implements ITypeConverter<Instant> {
        @Override
        public Instant convert(String text) {
            try {
                // RFC 3339 allows a space for the T, and `date --rfc-3339` prints one.
                return OffsetDateTime.parse(text.strip().replace(' ', 'T')).toInstant();
            } catch (DateTimeParseException e) {
                throw new TypeConversionException(
                        "'" + text + "' is not a date, time and zone such as 2026-01-31T09:00:00Z");
            }
        }
    }
}

package io.skewctl.core.document;

import org.jspecify.annotations.Nullable;

/** Besides maps, lists and strings, what a tree is made of. Trees compare by value. */
sealed interface Tree {
    /** An explicit null. */
    record Null() implements Tree {
        static final Null NULL = new Null();

        // The generated methods take long to start, as for Literal.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Null;
        }

        @Override
        public int hashCode() {
            return 0;
        }
    }

    /** A number or boolean, as written. */
    record Literal(String text) implements Tree {
        // The generated methods take long to warm up, and every pod has literals to hash and compare.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Literal that && text.equals(that.text);
        }

        @Override
        public int hashCode() {
            return text.hashCode();
        }
    }

    /** A value with the line that it, or its key, stands on. Only {@link Projection#ALL} makes these. */
    record Located(Object tree, int line) implements Tree {}
}

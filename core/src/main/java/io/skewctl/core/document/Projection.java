package io.skewctl.core.document;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields to keep of a document. The rest is passed over without being built. A list's items are each projected. */
public final class Projection {
    /** Everything, with the line of each key and item: for small files that people write. */
    public static final Projection ALL = new Projection(Map.of(), true, List.of(), null, null);

    /** Everything, without lines. */
    public static final Projection WHOLE = new Projection(Map.of(), true, List.of(), null, null);

    private final Map<String, Projection> fields;
    private final boolean whole;

    /** Fields whose keys start with one of these are kept whole. */
    private final List<String> prefixes;

    private final @Nullable Predicate<String> otherTexts;

    /** A list's items that have this field are left out. */
    private final Map.@Nullable Entry<String, String> unwanted;

    private Projection(
            Map<String, Projection> fields,
            boolean whole,
            List<String> prefixes,
            @Nullable Predicate<String> otherTexts,
            Map.@Nullable Entry<String, String> unwanted) {
        this.unwanted = unwanted;
        this.fields = new HashMap<>(fields);
        this.whole = whole;
        this.prefixes = prefixes;
        this.otherTexts = otherTexts;
    }

    /** Keeps these fields whole. With none, it keeps only the fact that an object is there. */
    public static Projection of(String... keys) {
        Map<String, Projection> fields = new HashMap<>();
        for (String key : keys) {
            fields.put(key, WHOLE);
        }
        return new Projection(fields, false, List.of(), null, null);
    }

    public static Projection keysStartingWith(String... prefixes) {
        return new Projection(Map.of(), false, List.of(prefixes), null, null);
    }

    /** Keeps the fields, under any key, whose value is text that passes the test. */
    public static Projection textsWhere(Predicate<String> test) {
        return new Projection(Map.of(), false, List.of(), test, null);
    }

    /** Of a list, leaves out the items in which a kept field has this text. */
    public Projection withoutItems(String key, String text) {
        return new Projection(fields, whole, prefixes, otherTexts, Map.entry(key, text));
    }

    /** Keeps part of another field too. */
    public Projection with(String key, Projection part) {
        return and(new Projection(Map.of(key, part), false, List.of(), null, null));
    }

    /** Keeps what either keeps. */
    public Projection and(Projection other) {
        if (whole || other.whole) {
            return whole ? this : other;
        }
        Map<String, Projection> both = new HashMap<>(fields);
        other.fields.forEach((key, part) -> both.merge(key, part, Projection::and));
        Predicate<String> texts = Stream.of(otherTexts, other.otherTexts)
                .filter(Objects::nonNull)
                .reduce(Predicate::or)
                .orElse(null);
        List<String> starts = other.prefixes.isEmpty()
                ? prefixes
                : Stream.concat(prefixes.stream(), other.prefixes.stream())
                        .distinct()
                        .toList();
        return new Projection(both, false, starts, texts, Objects.equals(unwanted, other.unwanted) ? unwanted : null);
    }

    /** Builds the value that starts with {@code first}, the current token. */
    Object read(Tokens tokens, Token first) {
        return switch (first) {
            case START_OBJECT -> readObject(tokens);
            case START_ARRAY -> readList(tokens);
            case TEXT -> tokens.text();
            case LITERAL -> new Tree.Literal(tokens.text());
            case NULL -> Tree.Null.NULL;
            default -> throw new IllegalStateException("no value starts with " + first);
        };
    }

    private Mapping readObject(Tokens tokens) {
        Mapping object = new Mapping();
        while (tokens.next() == Token.KEY) {
            readField(tokens, object);
        }
        return object;
    }

    private List<Object> readList(Tokens tokens) {
        List<Object> items = new ArrayList<>(2);
        for (Token token = tokens.next(); token != Token.END_ARRAY; token = tokens.next()) {
            int line = lineOf(tokens);
            Object item = read(tokens, token);
            if (isWanted(item)) {
                items.add(located(item, line));
            }
        }
        return items;
    }

    private boolean isWanted(Object item) {
        return unwanted == null
                || !(plain(item) instanceof Map<?, ?> object
                        && unwanted.getValue().equals(plain(object.get(unwanted.getKey()))));
    }

    private static @Nullable Object plain(@Nullable Object tree) {
        return tree instanceof Tree.Located located ? located.tree() : tree;
    }

    /** Reads the field whose key is the current token into {@code object}, or passes over it. */
    public void readField(Tokens tokens, Mapping object) {
        String key = tokens.text();
        int line = lineOf(tokens);
        Projection part = whole ? this : partFor(key);
        Token first = tokens.next();
        if (part == null && (otherTexts == null || first != Token.TEXT || !otherTexts.test(tokens.text()))) {
            tokens.skip(first);
        } else if (object.containsKey(key)) {
            tokens.repeated(key, tokens.takesRepeatedKeys() ? line : tokens.line());
            object.replaceValue(key, part == null ? tokens.text() : located(part.read(tokens, first), line));
        } else {
            object.add(key, part == null ? tokens.text() : located(part.read(tokens, first), line));
        }
    }

    private @Nullable Projection partFor(String key) {
        Projection part = fields.get(key);
        for (int i = 0; part == null && i < prefixes.size(); i++) {
            part = key.startsWith(prefixes.get(i)) ? WHOLE : null;
        }
        return part;
    }

    /** Cuts down a tree that was read with a wider projection. */
    public Object trim(Object tree) {
        if (whole) {
            return tree;
        }
        if (tree instanceof Tree.Located located) {
            return new Tree.Located(trim(located.tree()), located.line());
        }
        if (tree instanceof List<?> items) {
            List<Object> kept = new ArrayList<>(items.size());
            for (Object item : items) {
                if (isWanted(item)) {
                    kept.add(trim(item));
                }
            }
            return kept;
        }
        if (!(tree instanceof Map<?, ?> object)) {
            return tree;
        }
        Mapping kept = new Mapping();
        object.forEach((key, value) -> {
            Projection part = partFor((String) key);
            if (part != null) {
                kept.add((String) key, part.trim(value));
            } else if (otherTexts != null && plain(value) instanceof String text && otherTexts.test(text)) {
                kept.add((String) key, text);
            }
        });
        return kept;
    }

    private int lineOf(Tokens tokens) {
        return this == ALL ? tokens.line() : 0;
    }

    private static Object located(Object tree, int line) {
        return line == 0 ? tree : new Tree.Located(tree, line);
    }
}

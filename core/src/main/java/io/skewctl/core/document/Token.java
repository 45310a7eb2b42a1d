package io.skewctl.core.document;

/** What a stream of JSON or YAML is made of. Documents follow one another with nothing between them. */
public enum Token {
    START_OBJECT,
    KEY,
    END_OBJECT,
    START_ARRAY,
    END_ARRAY,
    TEXT,
    /** A number or boolean, which keeps the text that it was written with. */
    LITERAL,
    NULL,
    END_OF_INPUT
}

package io.skewctl.core.report;

/** The result of a command. */
public interface Report {
    Header header();
}

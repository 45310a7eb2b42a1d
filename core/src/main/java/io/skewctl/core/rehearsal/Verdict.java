package io.skewctl.core.rehearsal;

import io.skewctl.core.disruption.Obstacle;
import io.skewctl.core.report.Plan;

/** Whether a list of steps keeps the promises. */
public sealed interface Verdict {

    /** It does. {@code replays} is 0 when that is proved. */
    record Holds(Plan.Assurance assurance, int replays) implements Verdict {}

    /** The step at {@code index} may not. {@code onExpectedPath} is false if it takes an unlucky tie or race. */
    record Breaks(int index, Obstacle obstacle, boolean onExpectedPath) implements Verdict {}
}

package io.skewctl.core.disruption;

import java.util.Optional;
import java.util.function.Supplier;

/**
 * Why something cannot be done.
 *
 * @param code a filter's name or a protection's
 * @param reason a clause that can follow a colon
 */
public record Obstacle(String code, String reason) {

    public static Optional<Obstacle> when(boolean holds, String code, Supplier<String> reason) {
        return holds ? Optional.of(new Obstacle(code, reason.get())) : Optional.empty();
    }
}

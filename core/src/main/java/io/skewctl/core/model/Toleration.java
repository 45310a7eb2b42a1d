package io.skewctl.core.model;

/** A pod's toleration. An empty key or effect matches any; {@code exists} is {@code operator: Exists}. */
public record Toleration(String key, boolean exists, String value, String effect) {

    public boolean tolerates(Taint taint) {
        return (effect.isEmpty() || effect.equals(taint.effect()))
                && (key.isEmpty() || key.equals(taint.key()))
                && (exists || value.equals(taint.value()));
    }
}

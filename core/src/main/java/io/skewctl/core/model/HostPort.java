package io.skewctl.core.model;

/** A port that a container holds on its node. An empty {@code hostIp} means every address. */
public record HostPort(String protocol, String hostIp, int port) {

    public boolean conflictsWith(HostPort other) {
        return port == other.port
                && protocol.equals(other.protocol)
                && (isWildcard() || other.isWildcard() || hostIp.equals(other.hostIp));
    }

    private boolean isWildcard() {
        return hostIp.isEmpty() || hostIp.equals("0.0.0.0");
    }
}

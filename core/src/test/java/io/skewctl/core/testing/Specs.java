package io.skewctl.core.testing;

/** Fragments of a pod spec, for {@link PodsBuilder#spec}. Each selects the pods labelled {@code app}. */
public final class Specs {
    private Specs() {}

    public static String spread(String app, String key, int maxSkew) {
        return spread(app, key, maxSkew, "DoNotSchedule");
    }

    /** {@code fields} are further ones of the constraint, such as {@code nodeTaintsPolicy: Honor}. */
    public static String spread(String app, String key, int maxSkew, String whenUnsatisfiable, String... fields) {
        return "topologySpreadConstraints: [{" + term(app, key) + ", maxSkew: " + maxSkew + ", whenUnsatisfiable: "
                + whenUnsatisfiable + ", " + String.join(", ", fields) + "}]";
    }

    public static String apart(String app, String key) {
        return required("podAntiAffinity", app, key);
    }

    public static String together(String app, String key) {
        return required("podAffinity", app, key);
    }

    public static String preferablyApart(String app, String key) {
        return preferred("podAntiAffinity", app, key);
    }

    public static String preferablyTogether(String app, String key) {
        return preferred("podAffinity", app, key);
    }

    private static String required(String kind, String app, String key) {
        return "affinity: {" + kind + ": {requiredDuringSchedulingIgnoredDuringExecution: [{" + term(app, key) + "}]}}";
    }

    private static String preferred(String kind, String app, String key) {
        return "affinity: {" + kind
                + ": {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 50, podAffinityTerm: {"
                + term(app, key) + "}}]}}";
    }

    private static String term(String app, String key) {
        return "topologyKey: " + key + ", labelSelector: {matchLabels: {app: " + app + "}}";
    }
}

package io.skewctl.core.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works something out once for each pod class of one placement. Quicker than a map where every eviction asks. */
public final class ByPodClass<T> {
    private final Function<PodClass, T> compute;
    private final List<@Nullable T> byId = new ArrayList<>();

    public ByPodClass(Function<PodClass, T> compute) {
        this.compute = compute;
    }

    public T get(PodClass pod) {
        T known = pod.id() < byId.size() ? byId.get(pod.id()) : null;
        return known != null ? known : refresh(pod);
    }

    /** Works it out anew. */
    public T refresh(PodClass pod) {
        T value = compute.apply(pod);
        while (byId.size() <= pod.id()) {
            byId.add(null);
        }
        byId.set(pod.id(), value);
        return value;
    }
}

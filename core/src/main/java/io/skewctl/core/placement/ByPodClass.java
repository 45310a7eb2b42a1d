package io.skewctl.core.placement;

import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Works something out once for each pod class of one placement. Quicker than a map where every eviction asks. */
public final class ByPodClass<T> {
    private final Function<PodClass, T> compute;
    private @Nullable Object[] byId = {};

    public ByPodClass(Function<PodClass, T> compute) {
        this.compute = compute;
    }

    @SuppressWarnings("unchecked") // Only refresh stores anything.
    public T get(PodClass pod) {
        T known = pod.id() < byId.length ? (T) byId[pod.id()] : null;
        return known != null ? known : refresh(pod);
    }

    /** Works it out anew. */
    public T refresh(PodClass pod) {
        T value = compute.apply(pod);
        if (byId.length <= pod.id()) {
            byId = Arrays.copyOf(byId, 2 * pod.id() + 1);
        }
        byId[pod.id()] = value;
        return value;
    }
}

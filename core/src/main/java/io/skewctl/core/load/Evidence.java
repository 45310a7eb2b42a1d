package io.skewctl.core.load;

import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the input showed of its own extent, beyond the objects in it. */
final class Evidence {
    private final Set<Kind> seen = EnumSet.noneOf(Kind.class);
    private final Set<Kind> paged = EnumSet.noneOf(Kind.class);
    private final Set<String> namespaces = new HashSet<>();
    private final Set<String> selectedPodNamespaces = new HashSet<>();
    private final Set<String> otherPodNamespaces = new HashSet<>();
    private final SortedSet<String> selections = new TreeSet<>();
    private boolean inSelection;

    /** Another file starts. {@code selection} says why its layout holds only some namespaces, if it does. */
    void startFile(@Nullable String selection) {
        inSelection = selection != null;
        if (selection != null) {
            selections.add(selection);
        }
    }

    void saw(Kind kind, @Nullable String namespace) {
        seen.add(kind);
        if (namespace != null) {
            namespaces.add(namespace);
            if (kind == Kind.POD) {
                (inSelection ? selectedPodNamespaces : otherPodNamespaces).add(namespace);
            }
        }
    }

    void paged(Kind kind) {
        paged.add(kind);
    }

    boolean has(Kind kind) {
        return seen.contains(kind);
    }

    boolean isPaged(Kind kind) {
        return paged.contains(kind);
    }

    /** Why whole namespaces are missing, as a clause; null if nothing shows that they are. */
    @Nullable
    String whyNamespacesAreMissing() {
        // A dump of all pods, given beside a must-gather, makes up for it.
        boolean madeUpFor = otherPodNamespaces.size() > 1 && otherPodNamespaces.containsAll(selectedPodNamespaces);
        if (!selections.isEmpty() && !madeUpFor) {
            return selections.first();
        }
        if (namespaces.size() == 1) {
            return "everything in it is from the namespace "
                    + namespaces.iterator().next() + ", as when -A is left out";
        }
        return null;
    }
}

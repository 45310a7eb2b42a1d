package io.skewctl.core.analysis;

import io.skewctl.core.analysis.ReservedNodes.Purpose;
import io.skewctl.core.measure.PeerGroup;
import io.skewctl.core.measure.Roles.Standing;
import io.skewctl.core.model.ClusterSettings;
import io.skewctl.core.placement.Replica;
import io.skewctl.core.report.Finding;
import io.skewctl.core.report.Severity;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Application pods on control-plane and infra nodes, and such nodes that stand open to them. */
final class RoleMisplacement implements Rule {
    private static final String RULE = "role-misplacement";

    @Override
    public List<Finding> find(Survey survey) {
        if (!survey.reserved.hasOthers()) {
            return List.of();
        }
        Map<Subject, List<Replica>> guests = new TreeMap<>();
        Set<Purpose> invaded = EnumSet.noneOf(Purpose.class);
        for (Replica pod :
                survey.movableOn(survey.roles.reserved().stream().boxed().toList())) {
            Standing standing = survey.roles.standingOf(pod.shape());
            if (standing != Standing.BELONGS) {
                guests.computeIfAbsent(survey.subjectOf(pod), unused -> new ArrayList<>())
                        .add(pod);
            }
            if (standing == Standing.MISPLACED && survey.reserved.isUntainted(pod.node())) {
                invaded.add(purposeOf(survey, pod));
            }
        }
        List<Finding> findings = new ArrayList<>();
        guests.forEach((subject, pods) -> findings.add(guest(survey, subject, pods)));
        for (Purpose purpose : Purpose.values()) {
            if (!invaded.contains(purpose)) {
                standingOpen(survey, purpose).ifPresent(findings::add);
            }
        }
        return findings;
    }

    private static Finding guest(Survey survey, Subject subject, List<Replica> all) {
        List<Replica> misplaced = all.stream()
                .filter(pod -> survey.roles.standingOf(pod.shape()) == Standing.MISPLACED)
                .toList();
        List<Replica> pods = misplaced.isEmpty() ? all : misplaced;
        List<String> nodes = survey.names(pods.stream().map(Replica::node).toList());
        List<String> purposes = pods.stream()
                .map(pod -> purposeOf(survey, pod).toString())
                .distinct()
                .sorted()
                .toList();
        Advice advice = pods.stream()
                .map(pod -> explain(survey, pod))
                .distinct()
                .limit(Purpose.values().length)
                .reduce(Advice::and)
                .orElseThrow();
        return advice.finding(
                RULE,
                subject.id(),
                misplaced.isEmpty() ? Severity.INFO : Severity.WARNING,
                nodes,
                Survey.ids(pods),
                new Finding.Metric(pods.size(), 0, "pods"),
                subject + " has " + Prose.count(pods.size(), "pod") + " on the " + Prose.list(purposes)
                        + Prose.agree(nodes.size(), " node ", " nodes ") + Prose.list(nodes) + ".");
    }

    private static Advice explain(Survey survey, Replica pod) {
        Standing standing = survey.roles.standingOf(pod.shape());
        if (standing != Standing.MISPLACED) {
            return new Advice(
                    standing == Standing.CHOSEN
                            ? "It selects that role on purpose."
                            : "Its node selection and tolerations leave it no other kind of node.",
                    "Nothing, if that is meant. A policy's platformNamespaces.add makes its namespace part of the"
                            + " platform.");
        }
        Purpose purpose = purposeOf(survey, pod);
        if (survey.reserved.isUntainted(pod.node())) {
            return survey.reserved.closing(purpose);
        }
        boolean tolerates = PeerGroup.lastingTaints(survey.nodes.get(pod.node())).stream()
                .allMatch(taint -> taint.isToleratedBy(pod.shape().spec().tolerations()));
        return tolerates
                ? new Advice(
                        "It tolerates the " + purpose + " taint, and nothing steers it to the other nodes.",
                        "Narrow its tolerations, or give it node affinity against the role. Then"
                                + " `skewctl plan --goal roles` moves what still runs there.",
                        Remedies.avoid(survey.reserved.roleLabels(purpose)))
                : new Advice(
                        "It was placed before the " + purpose + " taint was set, or by nodeName. A NoSchedule taint"
                                + " evicts nothing.",
                        "`skewctl plan --goal roles` moves it, and the taint keeps it off.");
    }

    /** Reserved nodes that any pod may land on, where the snapshot shows none that did. */
    private static Optional<Finding> standingOpen(Survey survey, Purpose purpose) {
        ClusterSettings.OpenShiftScheduler cluster = survey.snapshot.settings().openShiftScheduler();
        List<String> open = survey.names(survey.reserved.untainted(purpose).stream()
                .filter(node -> cluster == null
                        || cluster.defaultNodeSelector()
                                .matches(survey.nodes.get(node).labels()))
                .toList());
        if (open.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(survey.reserved
                .closing(purpose)
                .finding(
                        RULE,
                        purpose.toString(),
                        survey.isPartial() && purpose == Purpose.CONTROL_PLANE ? Severity.WARNING : Severity.INFO,
                        open,
                        List.of(),
                        new Finding.Metric(open.size(), 0, "nodes"),
                        Prose.count(open.size(), purpose + " node") + Prose.agree(open.size(), " is", " are")
                                + " schedulable for applications: " + Prose.list(open) + ". "
                                + (survey.isPartial()
                                        ? "Pods that this snapshot does not show may be filling the room."
                                        : "None is misplaced there now.")));
    }

    private static Purpose purposeOf(Survey survey, Replica pod) {
        return ReservedNodes.purposeOf(survey.nodes.get(pod.node())).orElseThrow();
    }
}

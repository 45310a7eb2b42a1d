package io.skewctl.core.policy;

import io.skewctl.core.config.Names;
import io.skewctl.core.config.Setting;
import io.skewctl.core.config.Spelling;
import io.skewctl.core.policy.CheckPolicy.RuleSetting;
import io.skewctl.core.policy.CheckPolicy.Waiver;
import io.skewctl.core.report.RuleInfo;
import io.skewctl.core.report.Severity;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads the policy's {@code check} section. */
final class CheckPolicyReader {
    private static final List<String> RULES =
            RuleInfo.ofPolicy().stream().map(RuleInfo::name).toList();
    private static final String OFF = "off";

    private CheckPolicyReader() {}

    static CheckPolicy read(Setting section) {
        section.only("tolerance", "grace", "rules", "waivers", "maxAddedMonthlyCost");
        Setting cost = section.get("maxAddedMonthlyCost");
        Setting rules = section.get("rules").only(RULES);
        Map<String, RuleSetting> settings = new TreeMap<>();
        rules.keys().forEach(name -> settings.put(name, rule(rules.get(name))));
        return new CheckPolicy(
                Percentages.read(section.get("tolerance"), 0, CheckPolicy.DEFAULT.tolerancePercent()),
                section.get("grace").duration(CheckPolicy.DEFAULT.grace()),
                Collections.unmodifiableMap(settings),
                section.get("waivers").each(CheckPolicyReader::waiver),
                cost.isSet() ? cost.number(0, Integer.MAX_VALUE, 0) : null);
    }

    private static RuleSetting rule(Setting rule) {
        if (!rule.isMap()) {
            return setting(rule, 0);
        }
        rule.only("severity", "threshold");
        return setting(rule.get("severity"), rule.get("threshold").number(0, Integer.MAX_VALUE, 0));
    }

    private static RuleSetting setting(Setting severity, double threshold) {
        if (!severity.isSet()) {
            return new RuleSetting(false, null, threshold);
        }
        // YAML 1.1 reads a bare off as false, and tools that rewrite a file spell it so.
        boolean off = severity.is("false")
                || severity.choice(List.of(OFF, "info", "warning", "critical")).equals(OFF);
        return new RuleSetting(off, off ? null : severity.constant(Severity.class), threshold);
    }

    private static Waiver waiver(Setting waiver) {
        waiver.only("id", "reason", "expires");
        String id = waiver.get("id").required().text();
        String rule = RuleInfo.nameIn(id);
        if (RULES.stream().noneMatch(new Names(List.of(rule))::contains)) {
            throw waiver.get("id")
                    .error("must start with a rule, not \"" + rule + "\"" + Spelling.hintOrList(rule, RULES));
        }
        String reason = waiver.get("reason").required().text();
        if (reason.isEmpty()) {
            throw waiver.get("reason").error("is empty; say why the finding may stay");
        }
        Setting expires = waiver.get("expires").required();
        return new Waiver(
                id, new Names(List.of(id.equals(rule) ? id + "/*" : id)), reason, expires.text(), end(expires));
    }

    /** A date holds to the end of that day, in UTC. */
    private static Instant end(Setting expires) {
        String text = expires.text();
        try {
            return text.contains(":")
                    ? OffsetDateTime.parse(text.replace(' ', 'T')).toInstant()
                    : LocalDate.parse(text)
                            .atStartOfDay(ZoneOffset.UTC)
                            .toInstant()
                            .plus(Duration.ofDays(1));
        } catch (DateTimeParseException e) {
            throw expires.error(
                    "\"" + text + "\" is not a date such as 2026-03-31, or a time such as 2026-03-31T09:00:00Z");
        }
    }
}

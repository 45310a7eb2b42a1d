package io.skewctl.cli.text;

import io.skewctl.core.report.Finding;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Which findings are told together, in text and in HTML. */
public final class FindingGroups {

    private static final Pattern WORD_BREAK = Pattern.compile("[^\\w-]+");

    private FindingGroups() {}

    public static boolean adviceDiffers(List<Finding> alike) {
        return alike.stream().map(Advice::of).distinct().count() > 1;
    }

    private record Advice(String cause, String fix, List<Finding.Remedy> remedies) {
        static Advice of(Finding finding) {
            return new Advice(finding.cause(), finding.fix(), finding.remedies());
        }
    }

    /** The words of the cause and the fix, less numbers and the finding's own names. */
    public static Set<String> gist(Finding finding) {
        String names = finding.id() + " " + finding.nodes() + " " + finding.pods();
        Set<String> own = WORD_BREAK.splitAsStream(names).collect(Collectors.toSet());
        return WORD_BREAK
                .splitAsStream(finding.cause() + " " + finding.fix())
                .filter(word -> !own.contains(word) && word.chars().noneMatch(Character::isDigit))
                .collect(Collectors.toSet());
    }

    public static List<List<Finding>> byRule(List<Finding> findings) {
        return Groups.by(findings, finding -> List.of(finding.severity(), finding.rule()));
    }

    /** The pool or workload: an id without its rule. */
    public static String subject(Finding finding) {
        return finding.id().substring(finding.id().indexOf('/') + 1);
    }
}

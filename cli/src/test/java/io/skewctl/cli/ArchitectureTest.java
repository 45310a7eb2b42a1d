package io.skewctl.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps imports pointing against the flow of data, in both modules. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.skewctl");

    @Test
    void theCommandLineUsesOnlyThePublicApi() {
        noClasses()
                .that()
                .resideInAPackage("io.skewctl.cli..")
                .should()
                .dependOnClassesThat(resideInAPackage("io.skewctl.core..")
                        .and(not(resideInAnyPackage("io.skewctl.core", "io.skewctl.core.report"))))
                .check(CLASSES);
    }

    @Test
    void coreHasNoTerminalNetworkOrExit() {
        noClasses()
                .that()
                .resideInAPackage("io.skewctl.core..")
                .should(ACCESS_STANDARD_STREAMS)
                .orShould()
                .callMethod(System.class, "exit", int.class)
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage("picocli..", "org.jline..", "java.net..")
                .check(CLASSES);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.skewctl.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void nothingInCoreReachesBackToItsEntryPoint() {
        noClasses()
                .that()
                .resideInAPackage(core("*"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.skewctl.core")
                .check(CLASSES);
    }

    @Test
    void theModelDependsOnNothingOfOurs() {
        noClasses()
                .that()
                .resideInAPackage(core("model"))
                .should()
                .dependOnClassesThat(resideInAPackage("io.skewctl..").and(not(resideInAPackage(core("model")))))
                .check(CLASSES);
    }

    @Test
    void theSchedulerKnowsNeitherTheLoaderNorItsUsers() {
        noClasses()
                .that()
                .resideInAPackage(core("scheduler"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(core("load"), core("analysis"), core("plan"), core("audit"))
                .check(CLASSES);
    }

    @Test
    void analysisPlanAndAuditDoNotKnowEachOther() {
        slices().matching(core("(analysis|plan|audit)"))
                .should()
                .notDependOnEachOther()
                .check(CLASSES);
    }

    private static String core(String name) {
        return "io.skewctl.core." + name + "..";
    }

    /** Two threads that entered such a cycle at different classes would wait for each other for ever. */
    @Test
    void noTwoClassesInitialiseEachOther() {
        Map<JavaClass, Set<JavaClass>> needs = new HashMap<>();
        CLASSES.forEach(each -> needs.put(each, initialisedBy(each)));
        List<String> cyclic = new ArrayList<>();
        for (JavaClass start : CLASSES) {
            Set<JavaClass> reached = new HashSet<>(needs.get(start));
            for (Deque<JavaClass> open = new ArrayDeque<>(reached); !open.isEmpty(); ) {
                needs.getOrDefault(open.pop(), Set.of()).stream()
                        .filter(reached::add)
                        .forEach(open::push);
            }
            if (reached.contains(start) && start.getStaticInitializer().isPresent()) {
                cyclic.add(start.getName());
            }
        }
        assertThat(cyclic).isEmpty();
    }

    /** The other classes that its static initialiser uses, and the supertypes that come before it. */
    private static Set<JavaClass> initialisedBy(JavaClass type) {
        Set<JavaClass> others = new HashSet<>();
        if (type.isAnonymousClass()) {
            // No thread can enter at it.
            return others;
        }
        type.getRawSuperclass().ifPresent(others::add);
        type.getAllRawInterfaces().stream()
                .filter(each -> !type.isInterface()
                        && each.getMethods().stream()
                                .anyMatch(method -> Collections.disjoint(
                                        method.getModifiers(), Set.of(JavaModifier.ABSTRACT, JavaModifier.STATIC))))
                .forEach(others::add);
        Set<JavaCodeUnit> seen =
                new HashSet<>(type.getStaticInitializer().stream().toList());
        for (Deque<JavaCodeUnit> open = new ArrayDeque<>(seen); !open.isEmpty(); ) {
            JavaCodeUnit code = open.pop();
            Stream.concat(code.getCallsFromSelf().stream(), code.getFieldAccesses().stream())
                    .filter(access -> !access.isDeclaredInLambda()
                            && access.getTargetOwner().getPackageName().startsWith("io.skewctl"))
                    .forEach(access -> {
                        others.add(access.getTargetOwner());
                        access.getTarget().resolveMember().ifPresent(member -> {
                            if (member instanceof JavaCodeUnit called && seen.add(called)) {
                                open.push(called);
                            }
                        });
                    });
        }
        others.remove(type);
        return others;
    }
}

package io.skewctl.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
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
}

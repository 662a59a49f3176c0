package io.threadfirst;

import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Holds core to the layers that docs/architecture.md describes. */
class ArchitectureTest {
    private static final String API = "io.threadfirst";
    private static final Path CLASSES = Path.of("target/classes");

    /** Lowest first: a layer may use only those before it. Each is an internal package, or some of the public types. */
    private static final List<Set<String>> LAYERS = List.of(
            Set.of(
                    "ClientWatch",
                    "HeldBytes",
                    "Priority",
                    "RouteStats",
                    "ShedReason",
                    "Sheddable",
                    "Ticket",
                    "Timings"),
            Set.of("internal.settings"),
            Set.of("internal.time"),
            Set.of("internal.route"),
            Set.of("internal.observe"),
            Set.of("internal.queue"),
            Set.of("internal.worker"),
            Set.of("internal.learn"),
            Set.of("internal.admission"),
            Set.of("internal.engine"),
            Set.of("internal.client"),
            Set.of("internal.jdk"),
            Set.of("PoolStats", "PoolMXBean"),
            Set.of("internal.jmx"));

    private static final JavaClasses CORE = new ClassFileImporter().importPath(CLASSES);

    @Test
    void everyDependencyPointsDown() {
        assertThat(CORE.stream().flatMap(type -> type.getDirectDependenciesFromSelf().stream()))
                .filteredOn(use -> use.getTargetClass().getPackageName().startsWith(API))
                .isNotEmpty()
                .filteredOn(use -> layerOf(use.getTargetClass()) > layerOf(use.getOriginClass()))
                .isEmpty();
    }

    @Test
    void noInternalClassesDependOnEachOtherInACircle() {
        slices().assignedFrom(new EachInternalFile()).should().beFreeOfCycles().check(CORE);
    }

    @Test
    void nothingReachesIntoTheFieldsOfAnotherPackage() {
        assertThat(CORE.stream().flatMap(type -> type.getFieldAccessesFromSelf().stream()))
                .filteredOn(access -> isInternal(access.getTargetOwner())
                        && !access.getTargetOwner()
                                .getPackage()
                                .equals(access.getOriginOwner().getPackage()))
                .isNotEmpty()
                .allMatch(access -> access.getTarget()
                        .resolveMember()
                        .orElseThrow()
                        .getModifiers()
                        .contains(JavaModifier.STATIC));
    }

    @Test
    void onlyThePublicPackageIsExportedAndItHoldsOnlyPublicTypes() {
        ModuleDescriptor module =
                ModuleFinder.of(CLASSES).find(API).orElseThrow().descriptor();

        assertThat(module.exports())
                .filteredOn(export -> !export.isQualified())
                .extracting(ModuleDescriptor.Exports::source)
                .containsExactly(API);
        assertThat(module.exports())
                .filteredOn(ModuleDescriptor.Exports::isQualified)
                .singleElement()
                .satisfies(export -> {
                    assertThat(export.source()).isEqualTo(API + ".internal.time");
                    assertThat(export.targets()).allMatch(target -> target.startsWith(API + "."));
                });
        assertThat(CORE)
                .filteredOn(type -> type.getPackageName().equals(API)
                        && type.isTopLevelClass()
                        && !type.getName().endsWith("-info"))
                .allMatch(type -> type.getModifiers().contains(JavaModifier.PUBLIC));
    }

    /** The public types that are not listed are on top. */
    private static int layerOf(JavaClass type) {
        String name = (isInternal(type) ? type.getPackageName() : fileOf(type)).substring(API.length() + 1);
        int layer = 0;
        while (layer < LAYERS.size() && !LAYERS.get(layer).contains(name)) {
            layer++;
        }
        assertThat(isInternal(type) && layer == LAYERS.size())
                .as("%s is in no layer", type)
                .isFalse();
        return layer;
    }

    private static boolean isInternal(JavaClass type) {
        return type.getPackageName().startsWith(API + ".");
    }

    private static String fileOf(JavaClass type) {
        return type.getBaseComponentType().getName().split("\\$", 2)[0];
    }

    private static final class EachInternalFile implements SliceAssignment {
        @Override
        public SliceIdentifier getIdentifierOf(JavaClass type) {
            return isInternal(type) ? SliceIdentifier.of(fileOf(type)) : SliceIdentifier.ignore();
        }

        @Override
        public String getDescription() {
            return "each internal file";
        }
    }
}

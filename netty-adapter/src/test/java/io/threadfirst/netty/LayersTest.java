package io.threadfirst.netty;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import org.junit.jupiter.api.Test;

/** Which parts of the adapter may use which. */
class LayersTest {
    private static final String API = "io.threadfirst.netty";
    private static final JavaClasses ADAPTER = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages(API);

    @Test
    void packagesDependOneWay() {
        DescribedPredicate<JavaClass> entry = belongToAnyOf(ThreadFirstNetty.class);
        LayeredArchitecture layers = layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("types")
                .definedBy(resideInAPackage(API).and(DescribedPredicate.not(entry)))
                .whereLayer("types")
                .mayNotAccessAnyLayer();
        layers = add(layers, "channel", "types");
        layers = add(layers, "connection", "channel");
        layers = add(layers, "http", "types", "channel", "connection");
        layers = add(layers, "http1", "channel", "connection", "http");
        layers = add(layers, "http2", "channel", "connection", "http");
        layers = add(layers, "pipeline", "types", "channel", "connection", "http", "http1", "http2");
        layers = add(layers, "offload", "types", "channel", "connection");
        layers = add(layers, "group", "channel");
        layers.layer("entry")
                .definedBy(entry)
                .whereLayer("entry")
                .mayNotBeAccessedByAnyLayer()
                .check(ADAPTER);
    }

    private static LayeredArchitecture add(LayeredArchitecture layers, String name, String... mayUse) {
        return layers.layer(name)
                .definedBy(API + ".internal." + name)
                .whereLayer(name)
                .mayOnlyAccessLayers(mayUse);
    }

    @Test
    void topLevelClassesFormNoCycle() {
        SliceAssignment byTopLevelClass = new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                return type.getPackageName().startsWith(API)
                        ? SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""))
                        : SliceIdentifier.ignore();
            }

            @Override
            public String getDescription() {
                return "top-level classes";
            }
        };
        slices().assignedFrom(byTopLevelClass).should().beFreeOfCycles().check(ADAPTER);
    }

    @Test
    void thePublicPackageHasOnlyPublicTypes() {
        classes()
                .that()
                .resideInAPackage(API)
                .and()
                .areTopLevelClasses()
                .and()
                .doNotHaveSimpleName("package-info")
                .should()
                .bePublic()
                .check(ADAPTER);
    }

    @Test
    void noClassOpensItsFieldsToItsNeighbours() {
        fields().that()
                .areNotStatic()
                .and()
                .areDeclaredInClassesThat()
                .areTopLevelClasses()
                .should()
                .bePrivate()
                .orShould()
                .beProtected()
                .check(ADAPTER);
    }

    @Test
    void onlyTheHttp2PackageNeedsTheHttp2Jar() {
        noClasses()
                .that()
                .resideOutsideOfPackage(API + ".internal.http2")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.netty.handler.codec.http2..")
                .check(ADAPTER);
    }
}

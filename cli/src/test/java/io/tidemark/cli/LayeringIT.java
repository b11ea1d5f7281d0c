package io.tidemark.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LayeringIT {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.tidemark");

    @Test
    void eachModuleUsesOnlyThoseThatItMay() {
        Map<String, String> mayUse = Map.of(
                "model", "",
                "config", "",
                "rdf", "model",
                "wiki", "model config",
                "kafka", "model config",
                "updater", "model config rdf wiki kafka",
                "reconciler", "model config wiki kafka",
                "store", "model config rdf wiki kafka",
                "sandbox", "model config rdf wiki kafka updater reconciler store",
                "cli", "model config rdf wiki kafka updater reconciler store sandbox");
        Architectures.LayeredArchitecture layers = layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture();
        for (String module : mayUse.keySet()) {
            layers = layers.layer(module).definedBy("io.tidemark." + module + "..");
        }
        for (Map.Entry<String, String> rule : mayUse.entrySet()) {
            layers = rule.getValue().isEmpty()
                    ? layers.whereLayer(rule.getKey()).mayNotAccessAnyLayer()
                    : layers.whereLayer(rule.getKey())
                            .mayOnlyAccessLayers(rule.getValue().split(" "));
        }
        layers.check(CLASSES);
    }

    @Test
    void decisionsSeeNoFlinkKafkaOrHttp() {
        noClasses()
                .that()
                .resideInAnyPackage("io.tidemark.model..", "io.tidemark.config..", "io.tidemark.rdf..")
                .or()
                .haveNameMatching(".*\\.(RepairRules|Watermarks|Valve|Outbox|Fold|Plan|Pace)")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.flink..", "org.apache.kafka..", "org.apache.hc..", "java.net.http..")
                .check(CLASSES);
    }

    @Test
    void onlyTheUpdaterAndTheSandboxKnowFlink() {
        noClasses()
                .that()
                .resideOutsideOfPackages("io.tidemark.updater..", "io.tidemark.sandbox..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.flink..")
                .check(CLASSES);
    }

    @Test
    void kafkaClientsAreMadeInOnePlaceSoThatTlsAndSaslReachThemAll() {
        noClasses()
                .that()
                .doNotHaveFullyQualifiedName("io.tidemark.kafka.Kafka")
                .should()
                .callCodeUnitWhere(com.tngtech.archunit.base.DescribedPredicate.describe(
                        "it makes a Kafka client",
                        call -> call.getTarget()
                                .getFullName()
                                .matches(".*(Kafka(Consumer|Producer)\\.<init>|Admin(Client)?\\.create)\\(.*")))
                .check(CLASSES);
    }

    @Test
    void theJobJarHoldsNeitherFlinkNorTheSandbox() throws IOException {
        try (java.util.zip.ZipFile jar = new java.util.zip.ZipFile(System.getProperty("tidemark.job-jar"))) {
            assertThat(jar.stream().map(java.util.zip.ZipEntry::getName))
                    .contains("io/tidemark/updater/ClusterMain.class")
                    .noneMatch(name -> name.matches(
                            "(io/tidemark/(sandbox|cli)|org/apache/flink/runtime|kafka/server|org/gaul|org/slf4j)/.*"));
        }
    }
}

package io.tidemark.exporter;

import io.tidemark.exporter.ledger.Catalogue;
import io.tidemark.exporter.ledger.Edition;
import io.tidemark.exporter.ledger.ExportPlan;
import io.tidemark.exporter.ledger.Ledger;
import io.tidemark.model.TidemarkException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Redoes parts or whole exports, and all that was made from them: the combined file, the checksums, and the parts of later
 * exports that took text from them.
 */
public final class Rerun {
    private final Workshop workshop;
    private final List<Edition> editions;

    public Rerun(Workshop workshop, String wiki) throws IOException {
        this.workshop = workshop;
        this.editions = Edition.under(workshop.storage(), wiki);
    }

    /** Returns the paths of the parts that were redone. */
    public List<String> parts(Set<String> files, Predicate<Edition> among) throws Exception {
        Set<String> unknown = new TreeSet<>(files);
        Set<String> paths = new HashSet<>();
        for (Edition edition : editions.stream().filter(among).toList()) {
            partsOf(edition).stream().filter(files::contains).forEach(file -> {
                unknown.remove(file);
                paths.add(edition.path(file));
            });
        }
        if (!unknown.isEmpty()) {
            throw new TidemarkException(
                    "No such export under " + workshop.root().location() + " has a part called "
                            + unknown.iterator().next() + ".");
        }
        return redo(paths, List.of());
    }

    /** Plans them anew too. */
    public List<String> exports(Predicate<Edition> chosen) throws Exception {
        List<Edition> whole = editions.stream().filter(chosen).toList();
        Set<String> paths = new HashSet<>();
        for (Edition edition : whole) {
            partsOf(edition).forEach(file -> paths.add(edition.path(file)));
        }
        if (paths.isEmpty()) {
            throw new TidemarkException(
                    "There is no such export under " + workshop.root().location() + ".");
        }
        return redo(paths, whole);
    }

    private List<String> redo(Set<String> paths, List<Edition> whole) throws Exception {
        Map<Edition, ExportPlan> affected = new LinkedHashMap<>();
        Set<Edition> combined = new HashSet<>();
        for (Edition edition : editions) {
            Ledger ledger = new Ledger(workshop.storage(), edition);
            ledger.records().stream()
                    .filter(part -> part.prefetched().stream().anyMatch(paths::contains))
                    .forEach(part -> paths.add(edition.path(part.file())));
            if (partsOf(edition).stream().anyMatch(file -> paths.contains(edition.path(file)))) {
                ExportPlan plan = ledger.plan().orElseThrow();
                affected.put(edition, plan);
                new Exporter(workshop, edition).checkSource(plan);
                if (!workshop.storage()
                        .list(edition.path(edition.combinedFile()))
                        .isEmpty()) {
                    combined.add(edition);
                }
            }
        }
        // All is withdrawn first, and the later before the earlier, so that a crash leaves nothing outdated as
        // finished.
        List<Map.Entry<Edition, ExportPlan>> newestFirst = new ArrayList<>(affected.entrySet());
        Collections.reverse(newestFirst);
        for (Map.Entry<Edition, ExportPlan> each : newestFirst) {
            Edition edition = each.getKey();
            Ledger ledger = new Ledger(workshop.storage(), edition);
            if (whole.contains(edition)) {
                ledger.withdrawAll();
            } else {
                ledger.withdraw(partsOf(edition).stream()
                        .filter(file -> paths.contains(edition.path(file)))
                        .toList());
                Catalogue.write(ledger, each.getValue(), false);
            }
        }
        List<String> redone = new ArrayList<>();
        int parallelism = workshop.settings().export().budget();
        for (Map.Entry<Edition, ExportPlan> each : affected.entrySet()) {
            Edition edition = each.getKey();
            Exporter exporter = new Exporter(workshop, edition);
            exporter.plan(
                    each.getValue().site(),
                    each.getValue().tables(),
                    each.getValue().recombine(),
                    parallelism);
            exporter.complete(combined.contains(edition), parallelism).parts().stream()
                    .map(part -> edition.path(part.file()))
                    .filter(path -> whole.contains(edition) || paths.contains(path))
                    .forEach(redone::add);
        }
        return redone;
    }

    private List<String> partsOf(Edition edition) throws IOException {
        return new Ledger(workshop.storage(), edition)
                .plan().stream()
                        .flatMap(plan -> plan.slices().stream())
                        .map(edition::fileOf)
                        .toList();
    }
}

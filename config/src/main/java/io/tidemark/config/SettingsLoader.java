package io.tidemark.config;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.text.StringSubstitutor;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** Builds {@link Settings} from the defaults, then a file, then {@code KEY=VALUE} overrides. */
public final class SettingsLoader {
    private final Map<String, Declaration> declarations = Declaration.all();
    private final Map<String, String> environment;
    private final Map<String, SettingsFile.Entry> given = new HashMap<>();
    private final Map<String, Map<String, String>> maps = new HashMap<>();

    private SettingsLoader(Map<String, String> environment) {
        this.environment = environment;
    }

    public static Settings load(@Nullable Path file, List<String> overrides) {
        return load(List.of(), file, overrides, System.getenv());
    }

    /** The {@code defaults} are assignments too, which a command makes in place of the declared ones. */
    public static Settings load(
            List<String> defaults, @Nullable Path file, List<String> overrides, Map<String, String> environment) {
        SettingsLoader loader = new SettingsLoader(environment);
        defaults.forEach(loader::assign);
        Map<String, SettingsFile.Entry> preset = Map.copyOf(loader.given);
        if (file != null) {
            for (SettingsFile.Entry entry : SettingsFile.read(file)) {
                SettingsFile.Entry earlier = loader.take(entry);
                if (earlier != null && !preset.containsValue(earlier)) {
                    throw new SettingsException(entry.place() + ": " + entry.key() + " is already set at "
                            + earlier.place() + "; keep one of them");
                }
            }
        }
        overrides.forEach(loader::assign);
        return (Settings) loader.build("", Settings.class);
    }

    /** A file and overrides as assignments, with their references unexpanded, and a reference in place of each secret. */
    public static List<String> assignments(@Nullable Path file, List<String> overrides) {
        return Stream.concat(
                        Stream.ofNullable(file)
                                .flatMap(given -> SettingsFile.read(given).stream())
                                .map(entry -> entry.key() + "=" + entry.text()),
                        overrides.stream())
                .map(SettingsLoader::withoutSecret)
                .toList();
    }

    private static String withoutSecret(String assignment) {
        String key = canonical(assignment.substring(0, assignment.indexOf('=')));
        Declaration declaration = Declaration.all().get(key);
        boolean isSecret = declaration == null
                ? key.matches("(?i).*(password|jaas|secret).*")
                : declaration.type() == Secret.class;
        return isSecret && !assignment.matches("[^=]*=\\s*(\\$\\{[^}]*})?\\s*")
                ? key + "=${env:TIDEMARK_" + key.replaceAll("\\W", "_").toUpperCase(Locale.ROOT) + "}"
                : assignment;
    }

    /** A setting's key as it is declared. The names within a map stay as they are. */
    static String canonical(String written) {
        String key = Values.kebab(written.strip());
        return Declaration.all().containsKey(key) ? key : written.strip();
    }

    private void assign(String assignment) {
        int equals = assignment.indexOf('=');
        SettingsException.check(equals > 0, "--set takes KEY=VALUE, such as --set checkpoints.interval=1s");
        take(new SettingsFile.Entry(assignment.substring(0, equals), assignment.substring(equals + 1), "--set"));
    }

    /** Reads a duration as settings spell it, for command-line options. */
    public static Duration duration(String text) {
        return (Duration) Values.parse("it", Duration.class, text);
    }

    /** Reads a time as settings spell it, for command-line options. */
    public static Instant time(String text) {
        return (Instant) Values.parse("it", Instant.class, text);
    }

    /** Notes one value, and returns the one that it replaces. */
    private SettingsFile.@Nullable Entry take(SettingsFile.Entry entry) {
        String written = entry.key().strip();
        String key = Values.kebab(written);
        for (Declaration declaration : declarations.values()) {
            if (declaration.isMap() && key.startsWith(declaration.key() + ".")) {
                maps.computeIfAbsent(declaration.key(), unused -> new HashMap<>())
                        .put(written.substring(declaration.key().length() + 1), substituted(entry));
                return null;
            }
        }
        Declaration declaration = declarations.get(key);
        if (declaration != null && !declaration.isMap()) {
            return given.put(key, entry);
        }
        Optional<String> member = declaration != null
                ? Optional.of(key + ".NAME")
                : declarations.keySet().stream()
                        .filter(known -> known.startsWith(key + "."))
                        .findFirst();
        if (member.isEmpty()) {
            throw new SettingsException(
                    entry.place() + ": there is no setting " + written + "; did you mean " + nearest(key) + "?");
        }
        SettingsException.check(
                entry.text().isBlank(),
                entry.place() + ": " + written + " is a section and takes no value; set a key in it, such as "
                        + member.get());
        return null;
    }

    /** A key that is right but for its section is nearer than any misspelling. */
    private String nearest(String key) {
        String name = key.substring(key.lastIndexOf('.') + 1);
        LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
        return Collections.min(
                declarations.keySet(),
                Comparator.comparingInt((String known) -> {
                            int edits = distance.apply(key, known);
                            return known.endsWith("." + name) ? Math.min(edits, 3) : edits;
                        })
                        .thenComparing(known -> distance.apply(key, known)));
    }

    private Object build(String section, Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        Object[] values = Arrays.stream(components)
                .map(component -> value(Declaration.key(section, component), component.getType()))
                .toArray();
        try {
            Class<?>[] types =
                    Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
            return type.getDeclaredConstructor(types).newInstance(values);
        } catch (ReflectiveOperationException e) {
            if (e instanceof InvocationTargetException && e.getCause() instanceof SettingsException refusal) {
                throw refusal;
            }
            throw new IllegalStateException(e);
        }
    }

    private @Nullable Object value(String key, Class<?> type) {
        Declaration declaration = declarations.get(key);
        if (declaration == null) {
            return build(key + ".", type);
        }
        if (declaration.isMap()) {
            return Map.copyOf(maps.getOrDefault(key, Map.of()));
        }
        SettingsFile.Entry entry = given.get(key);
        String text = entry == null ? "" : substituted(entry);
        if (text.isBlank()) {
            text = declaration.setting().byDefault();
        }
        return text.isEmpty() && type != List.class ? null : Values.parse(declaration, text);
    }

    private String substituted(SettingsFile.Entry entry) {
        return new StringSubstitutor(reference -> lookUp(entry, reference))
                .setValueDelimiter(null)
                .setDisableSubstitutionInValues(true)
                .replace(entry.text());
    }

    private String lookUp(SettingsFile.Entry entry, String reference) {
        String subject = entry.place() + ": " + entry.key();
        String name = reference.substring(reference.indexOf(':') + 1);
        if (reference.startsWith("env:")) {
            return Optional.ofNullable(environment.get(name))
                    .orElseThrow(() -> new SettingsException(
                            subject + " needs the environment variable " + name + ", which is not set"));
        }
        SettingsException.check(
                reference.startsWith("file:"),
                subject + " has a ${...} that is neither ${env:NAME} nor ${file:PATH}; write $${ for a literal ${");
        try {
            return Files.readString(Path.of(name)).replaceAll("\\A\\uFEFF|[\\r\\n]+\\z", "");
        } catch (IOException e) {
            throw new SettingsException(subject + " needs the file " + name + ", which cannot be read as UTF-8 text");
        }
    }
}

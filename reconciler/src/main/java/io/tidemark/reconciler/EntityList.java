package io.tidemark.reconciler;

import io.tidemark.model.BadInputException;
import io.tidemark.model.EntityId;
import io.tidemark.model.TextFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Entity ids as people paste and export them: in any letter case, as URLs, several on a line, or as a table's column.
 *
 * @param header the lines before the first id
 */
public record EntityList(Set<EntityId> entities, List<String> header) {
    private static final Pattern MENTION = Pattern.compile(
            "(?i)[\\s\\h\"'<]*(?:\\S*[/:=])?([QPLM][1-9]\\d{0,14})(?:-[FS]\\d+)?(?:\\.[a-z]+)?/?(?:[?#&]\\S*)?[\\s\\h\"'>]*");
    private static final Pattern LOOKS_LIKE_AN_ID = Pattern.compile("(?i)\\W*[QPLM]?\\d+[a-z]?\\d*\\W*");
    private static final Pattern CELL = Pattern.compile("(?:^|[,;\\t|])((?:\"[^\"]*+\"|[^,;\\t|])*+)");
    private static final int LONGEST_MENTION = 2000;

    public static EntityId one(String text) {
        return mention(text).orElseGet(() -> EntityId.parse(text));
    }

    /**
     * In a table with a header, the first column that holds ids is taken. Without one, everything must be an id.
     *
     * @param source what to call the input in an error
     */
    public static EntityList read(InputStream bytes, String source) throws IOException {
        BufferedReader lines = TextFiles.lines(bytes);
        EntityList list = new EntityList(new LinkedHashSet<>(), new ArrayList<>());
        int column = -1;
        int number = 0;
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            number++;
            if (line.matches("[\\s\\h,;\"\\x1A]*|\\s*#.*")) {
                continue;
            }
            List<String> cells =
                    CELL.matcher(line).results().map(cell -> cell.group(1)).toList();
            if (list.entities.isEmpty()) {
                int first = IntStream.range(0, cells.size())
                        .filter(i -> mention(cells.get(i)).isPresent())
                        .findFirst()
                        .orElse(-1);
                if (first < 0
                        && words(cells).noneMatch(word -> mention(word).isPresent())
                        && !LOOKS_LIKE_AN_ID.matcher(line).matches()) {
                    list.header.add(line.strip());
                    continue;
                }
                boolean isTable = !list.header.isEmpty()
                        && CELL.matcher(list.header.get(list.header.size() - 1))
                                        .results()
                                        .count()
                                > 1;
                column = isTable ? first : -1;
            }
            for (String text :
                    column < 0 ? words(cells).toList() : List.of(column < cells.size() ? cells.get(column) : "")) {
                String problem = source + " line " + number + ": '" + text.substring(0, Math.min(text.length(), 80))
                        + "' is not an entity id such as Q42. Mend that line, or if this is a table, give it a header row.";
                list.entities.add(mention(text).orElseThrow(() -> new BadInputException(problem)));
            }
        }
        return list;
    }

    private static Stream<String> words(List<String> cells) {
        return cells.stream()
                .flatMap(Pattern.compile("[\\s\\h\"]+")::splitAsStream)
                .filter(word -> !word.isEmpty());
    }

    private static Optional<EntityId> mention(String text) {
        Matcher mention = MENTION.matcher(text);
        return text.length() <= LONGEST_MENTION && mention.matches()
                ? EntityId.tryParse(mention.group(1))
                : Optional.empty();
    }
}

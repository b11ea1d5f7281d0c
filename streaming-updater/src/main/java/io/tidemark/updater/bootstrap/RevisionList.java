package io.tidemark.updater.bootstrap;

import io.tidemark.model.BadInputException;
import io.tidemark.model.EntityId;
import io.tidemark.model.TextFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a table of entities and their revisions, such as Wikimedia's updater is bootstrapped from. */
final class RevisionList {
    private static final String EDGE = "[\\s\\h\"']*";
    private static final Pattern ROW = Pattern.compile(
            EDGE + "(?:\\S*/)?([QPLMqplm][1-9]\\d{0,14})[\"']?[\\s\\h,;|]+[\"']?0*([1-9]\\d{0,14})[\\s\\h\"',;|]*");
    private static final Pattern EMPTY = Pattern.compile("[\\s\\h,;|\"\\x1A]*|\\s*#.*");
    private static final Pattern MENTIONS_AN_ENTITY = Pattern.compile("(?i)\\b[QPLM]\\d+\\b|@prefix");
    private static final int LONGEST_HEADER = 20;

    private static final int QUOTED = 80;

    private RevisionList() {}

    static void read(InputFile file, LongConsumer progress, ObjLongConsumer<EntityId> rows) {
        long number = 1;
        try (InputStream bytes = file.open(progress)) {
            BufferedReader lines = TextFiles.lines(bytes);
            boolean inHeader = true;
            for (String line = lines.readLine(); line != null; number++, line = lines.readLine()) {
                Matcher row = ROW.matcher(line);
                if (row.matches()) {
                    inHeader = false;
                    rows.accept(EntityId.parse(row.group(1)), Long.parseLong(row.group(2)));
                } else if (!EMPTY.matcher(line).matches()
                        && (!inHeader
                                || number > LONGEST_HEADER
                                || MENTIONS_AN_ENTITY.matcher(line).find())) {
                    throw new BadInputException("'" + line.substring(0, Math.min(line.length(), QUOTED))
                            + "' is not an entity and its revision, such as Q42,1997465481");
                }
            }
        } catch (IOException | BadInputException e) {
            throw file.unusable("line " + number + ": ", e);
        }
    }
}

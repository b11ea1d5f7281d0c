package io.tidemark.updater.bootstrap;

import io.tidemark.model.BadInputException;
import io.tidemark.model.EntityId;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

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

    static void read(InputFile file, LongConsumer progress, java.util.function.ObjLongConsumer<EntityId> rows) {
        long number = 0;
        try (BOMInputStream bytes = BOMInputStream.builder()
                        .setInputStream(file.open(progress))
                        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                        .get();
                BufferedReader lines = new BufferedReader(
                        new InputStreamReader(bytes, bytes.hasBOM() ? bytes.getBOMCharsetName() : "UTF-8"))) {
            boolean inHeader = true;
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                number++;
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

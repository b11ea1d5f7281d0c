package io.tidemark.reconciler;

import io.tidemark.model.BadInputException;
import io.tidemark.model.EntityId;
import io.tidemark.model.table.Cells;
import io.tidemark.model.table.EntityTable;
import io.tidemark.model.table.TableRow;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Entity ids as people paste and export them: in any letter case, as URLs, several on a line, or as a table's column.
 *
 * @param heading what stood above the ids and was not taken for one
 */
public record EntityList(Set<EntityId> entities, Optional<String> heading) {
    public static EntityId one(String text) {
        return Cells.entity(text).orElseGet(() -> EntityId.parse(text));
    }

    /**
     * Under a header of several columns, one column is taken. Without one, everything must be an id.
     *
     * @param source what to call the input in an error
     * @param column the heading or the number of the column to take, if the user has chosen one
     */
    public static EntityList read(InputStream bytes, String source, Optional<String> column) throws IOException {
        try {
            EntityTable table = new EntityTable(bytes);
            List<TableRow> rows = new ArrayList<>();
            for (Optional<TableRow> row = table.next(); row.isPresent(); row = table.next()) {
                rows.add(row.get());
            }
            if (column.isPresent()) {
                return ofColumn(table, rows, chosen(table, column.get()));
            }
            return table.header()
                    .map(header -> ofColumn(table, rows, table.idColumn(header, rows, "Choose one with --column.")))
                    .orElseGet(() -> ofWords(table, rows));
        } catch (BadInputException e) {
            throw new BadInputException(source + " " + e.getMessage());
        }
    }

    private static int chosen(EntityTable table, String column) {
        if (column.matches("[1-9]\\d{0,3}")) {
            int index = Integer.parseInt(column) - 1;
            table.requireNoIdAmongTitles(index);
            return index;
        }
        List<Integer> named = table.lastTitle()
                .map(header -> header.columns(heading -> Cells.plain(heading).equals(Cells.plain(column))))
                .orElse(List.of());
        if (named.size() != 1) {
            throw new BadInputException("has " + named.size()
                    + " columns with the heading that --column names. Pass the column's number instead.");
        }
        return named.get(0);
    }

    private static EntityList ofColumn(EntityTable table, List<TableRow> rows, int column) {
        Set<EntityId> entities = new LinkedHashSet<>();
        int width = table.header().map(header -> header.cells().size()).orElse(Integer.MAX_VALUE);
        for (TableRow row : rows) {
            if (column > 0 && row.width() > width) {
                throw row.refusal(
                        "it has more cells than the header. Put quotes around a cell that holds the delimiter.");
            }
            if (row.cell(column).isEmpty()) {
                throw row.refusal(
                        row.quoted() + " has no id in column " + (column + 1) + ". Mend or remove that line.");
            }
            entities.add(entity(row, row.cell(column), "Mend or remove that line."));
        }
        return new EntityList(entities, heading(table, column));
    }

    private static EntityList ofWords(EntityTable table, List<TableRow> rows) {
        table.requireNoIdAmongTitles(0);
        Set<EntityId> entities = new LinkedHashSet<>();
        for (TableRow row : rows) {
            row.words()
                    .cells()
                    .forEach(word -> entities.add(entity(
                            row,
                            word,
                            "Mend that line, or if this is a table, give it a header row or pass --column.")));
        }
        return new EntityList(entities, heading(table, 0));
    }

    private static Optional<String> heading(EntityTable table, int column) {
        return table.lastTitle().map(header -> header.cell(column));
    }

    private static EntityId entity(TableRow row, String text, String mend) {
        return Cells.entity(text)
                .orElseThrow(() -> row.refusal(Cells.quoted(text) + " is not an entity id such as Q42. " + mend));
    }
}

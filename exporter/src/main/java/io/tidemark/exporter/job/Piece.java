package io.tidemark.exporter.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.exporter.content.ExportXml;
import io.tidemark.exporter.content.Row;
import io.tidemark.exporter.content.RowKey;
import java.io.IOException;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple6;

/**
 * A revision on its way to its part.
 *
 * @param place its file and row
 * @param problem why the row cannot be used; empty if it can
 * @param pageStart the XML that opens its page; for an RDF export, its entity's id
 * @param content its XML; empty if that is still to be had from the wiki
 */
@SuppressWarnings("ArrayRecordComponent") // Handed on uncopied, and never compared.
record Piece(RowKey key, String place, String problem, byte[] pageStart, byte[] content, boolean hasLostText) {
    static final TypeInformation<Tuple6<String, String, String, byte[], byte[], Boolean>> TYPE = Types.TUPLE(
            Types.STRING,
            Types.STRING,
            Types.STRING,
            Types.PRIMITIVE_ARRAY(Types.BYTE),
            Types.PRIMITIVE_ARRAY(Types.BYTE),
            Types.BOOLEAN);

    static Piece of(Row row, String place) {
        return new Piece(
                row.key(),
                place,
                "",
                ExportXml.pageStart(row).getBytes(UTF_8),
                ExportXml.revision(row),
                row.hasLostText());
    }

    static Piece of(Tuple6<String, String, String, byte[], byte[], Boolean> tuple) {
        return new Piece(RowKey.of(tuple.f0), tuple.f1, tuple.f2, tuple.f3, tuple.f4, tuple.f5);
    }

    /** In a form that Flink can sort. */
    Tuple6<String, String, String, byte[], byte[], Boolean> tuple() {
        return Tuple6.of(key.sortable(), place, problem, pageStart, content, hasLostText);
    }

    void addTo(PartFile part) throws IOException {
        part.add(key, pageStart, content, hasLostText);
    }
}

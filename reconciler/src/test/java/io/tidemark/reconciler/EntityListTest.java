package io.tidemark.reconciler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidemark.model.EntityId;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EntityListTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "Q42\nP31\nL7\n",
                "\uFEFFq42\r\n\r\n  p31 \r\nl7\r\nQ42",
                "Q42, P31 L7-F2",
                "entity\n# from the alert\n<http://www.wikidata.org/entity/Q42>\nhttps://www.wikidata.org/wiki/Property:P31#top\nwd:L7",
                "Stale items\n\nlabel;item;class\n\"Adams; M4\";\"Q42\";Q5\nM4;P31;\n;;\nword;https://w.example/w/index.php?title=Lexeme:L7&oldid=1;Q1",
                "?item\t?rev\nhttps://w.example/wiki/Special:EntityData/Q42.json\t1\nP31\t2\nL7\t3"
            })
    void readsListsAsPeopleSaveThem(String text) throws IOException {
        assertThat(read(text.getBytes(UTF_8))).containsExactly("Q42", "P31", "L7");
    }

    @Test
    void readsUtf16AndLegacyEncodings() throws IOException {
        assertThat(read("id\nQ42\n".getBytes(StandardCharsets.UTF_16))).containsExactly("Q42");
        assertThat(read("id,libellé\nQ42,é\n".getBytes(ISO_8859_1))).containsExactly("Q42");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Q1~Q2x~Q3|line 2: 'Q2x'",
                "Q1x~Q2|line 1: 'Q1x'",
                "42~Q2|line 1: '42'",
                "Q1,Douglas|line 1: 'Douglas'",
                "id,n~Q1,2~,3|line 3: ''"
            })
    void namesALineThatItCannotRead(String text, String message) {
        assertThatThrownBy(() -> read(text.replace('~', '\n').getBytes(UTF_8)))
                .hasMessageStartingWith("ids.txt " + message);
    }

    private static List<String> read(byte[] bytes) throws IOException {
        return EntityList.read(new ByteArrayInputStream(bytes), "ids.txt").entities().stream()
                .map(EntityId::toString)
                .toList();
    }
}

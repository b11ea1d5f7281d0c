package io.tidemark.rdf;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidemark.model.EntityId;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;

/**
 * Where the triples of a Turtle document are, and a bucket for each, found without parsing.
 *
 * <p>Invariant: triples that munge to the same triple have the same bucket, however they are spelled. A bucket is a
 * hash of what no spelling and no munging rule can change: the last segment of each name, and a literal's language.
 *
 * <p>Only the plain Turtle that Wikibase writes is understood: prefixes first, then IRIs, simple prefixed names,
 * labelled blank nodes and one-line strings. Anything else has no outline, and is left to the parser.
 */
final class Outline {
    private static final byte[] PREFIX = "@prefix ".getBytes(UTF_8);
    private static final boolean[] NAME =
            characters(c -> c < 128 && (Character.isLetterOrDigit(c) || c == '_' || c == '-'));
    private static final boolean[] IRI = characters(Terms::isIriCharacter);
    private static final int TYPE = "type".hashCode();
    private static final int SAME_AS = "sameAs".hashCode();
    private static final int ABOUT = "about".hashCode();
    private static final int VERSION = "version".hashCode();
    private static final int COMPLEMENT_OF = "complementOf".hashCode();

    /** Per triple: where its subject, its predicate and its object start and end. */
    private static final int BOUNDS = 6;

    private final byte[] text;
    private final BitSet needed = new BitSet();
    private int[] bounds;
    /** Per triple: its bucket in the high half and its index in the low, sorted. */
    private long[] buckets;

    private int count;
    private int headerLength;
    private int at;
    private int hash;

    private Outline(byte[] text) {
        this.text = text;
        this.buckets = new long[text.length / 40 + 16];
        this.bounds = new int[buckets.length * BOUNDS];
    }

    static Optional<Outline> of(byte[] text, EntityId entity) {
        Outline outline = new Outline(text);
        return outline.scan(entity.toString().hashCode()) ? Optional.of(outline) : Optional.empty();
    }

    /** The prefix declarations. */
    ByteBuffer header() {
        return ByteBuffer.wrap(text, 0, headerLength);
    }

    /** Marks, in both documents, every triple whose bucket is not written identically in the other. */
    static void markDifferences(Outline left, BitSet inLeft, Outline right, BitSet inRight) {
        int l = 0;
        int r = 0;
        while (l < left.count || r < right.count) {
            long bucket = Math.min(left.bucket(l), right.bucket(r));
            int leftEnd = left.end(l, bucket);
            int rightEnd = right.end(r, bucket);
            boolean same = leftEnd - l == rightEnd - r;
            for (int i = 0; same && l + i < leftEnd; i++) {
                same = left.matches(left.triple(l + i), right, right.triple(r + i));
            }
            for (; l < leftEnd; l++) {
                inLeft.set(left.triple(l), !same);
            }
            for (; r < rightEnd; r++) {
                inRight.set(right.triple(r), !same);
            }
        }
    }

    /** The marked triples as Turtle, without the prefixes. */
    String excerpt(BitSet marked) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(marked.cardinality() * 96);
        int subject = -1;
        for (int triple = marked.nextSetBit(0); triple >= 0; triple = marked.nextSetBit(triple + 1)) {
            int first = triple * BOUNDS;
            boolean sameSubject = bounds[first] == subject;
            if (subject >= 0) {
                out.write(sameSubject ? ';' : '.');
            }
            subject = bounds[first];
            for (int term = sameSubject ? first + 2 : first; term < first + BOUNDS; term += 2) {
                out.write(' ');
                out.write(text, bounds[term], bounds[term + 1] - bounds[term]);
            }
            out.write(' ');
        }
        if (subject >= 0) {
            out.write('.');
        }
        return Turtle.decode(out.toByteArray(), out.size());
    }

    private long bucket(int rank) {
        return rank < count ? buckets[rank] >> Integer.SIZE : Long.MAX_VALUE;
    }

    private int triple(int rank) {
        return (int) buckets[rank];
    }

    private int end(int rank, long bucket) {
        int end = rank;
        while (bucket(end) == bucket) {
            end++;
        }
        return end;
    }

    private boolean matches(int triple, Outline other, int otherTriple) {
        for (int term = 0; term < BOUNDS; term += 2) {
            int own = triple * BOUNDS + term;
            int theirs = otherTriple * BOUNDS + term;
            if (!Arrays.equals(
                    text, bounds[own], bounds[own + 1], other.text, other.bounds[theirs], other.bounds[theirs + 1])) {
                return false;
            }
        }
        return !needed.get(triple);
    }

    private boolean scan(int entity) {
        while (Arrays.equals(text, at, Math.min(at + PREFIX.length, text.length), PREFIX, 0, PREFIX.length)) {
            while (at < text.length && text[at] != '\n') {
                at++;
            }
            skipSpace();
        }
        headerLength = at;
        int[] terms = new int[BOUNDS];
        int subject = 0;
        int predicate = 0;
        int separator = '.';
        while (at < text.length) {
            if (separator == '.') {
                if (!term(terms, 0) || !skipSpace()) {
                    return false;
                }
                subject = hash;
            }
            if (separator != ',') {
                // A redirect decides the fate of all other triples.
                if (!term(terms, 2) || !skipSpace() || hash == SAME_AS) {
                    return false;
                }
                predicate = hash;
            }
            if (!term(terms, 4)) {
                return false;
            }
            // What the munger must see even in an excerpt: which revision this is, and a property's restriction.
            needed.set(
                    count,
                    predicate == VERSION
                            || (predicate == ABOUT && subject == entity)
                            || predicate == COMPLEMENT_OF
                            || text[terms[0]] == '_');
            add(terms, (subject * 1_000_003 + predicate) * 1_000_003 + hash);
            skipSpace();
            separator = peek();
            at++;
            if ((separator != '.' && separator != ';' && separator != ',') || (!skipSpace() && at < text.length)) {
                return false;
            }
        }
        Arrays.sort(buckets, 0, count);
        return separator == '.';
    }

    private void add(int[] terms, int bucket) {
        if (count == buckets.length) {
            buckets = Arrays.copyOf(buckets, count * 2);
            bounds = Arrays.copyOf(bounds, count * 2 * BOUNDS);
        }
        System.arraycopy(terms, 0, bounds, count * BOUNDS, BOUNDS);
        buckets[count] = (long) bucket << Integer.SIZE | count;
        count++;
    }

    /** Passes over one term, notes its bounds, and leaves its share of the bucket in {@link #hash}. */
    private boolean term(int[] terms, int slot) {
        terms[slot] = at;
        boolean understood = peek() == '"' ? literal() : name();
        terms[slot + 1] = at;
        return understood;
    }

    private boolean name() {
        int start = at;
        if (peek() == '<') {
            at = skip(IRI, at + 1);
            int segment = at;
            while (NAME[text[segment - 1] & 0xFF]) {
                segment--;
            }
            // An IRI that does not end in a simple name has no other spelling here, so all of it can count.
            boolean hasShortForm = segment < at && (text[segment - 1] == '/' || text[segment - 1] == '#');
            hash = hash(hasShortForm ? segment : start, at);
            return take('>');
        }
        at = skip(NAME, at);
        if (!take(':')) {
            hash = TYPE;
            return at == start + 1 && text[start] == 'a';
        }
        int local = at;
        at = skip(NAME, at);
        hash = hash(local, at);
        return at > local;
    }

    private boolean literal() {
        int i = at + 1;
        while (i < text.length && text[i] != '"' && text[i] != '\n') {
            i += text[i] == '\\' ? 2 : 1;
        }
        at = i;
        if (!take('"') || (take('^') && !(take('^') && name()))) {
            return false;
        }
        hash = 0;
        if (take('@')) {
            for (int end = skip(NAME, at); at < end; at++) {
                hash = 31 * hash + Character.toLowerCase(text[at]);
            }
        }
        return true;
    }

    /** The same as {@link String#hashCode} for ASCII. */
    private int hash(int from, int to) {
        int sum = 0;
        for (int i = from; i < to; i++) {
            sum = 31 * sum + text[i];
        }
        return sum;
    }

    private int skip(boolean[] characters, int from) {
        int i = from;
        while (i < text.length && characters[text[i] & 0xFF]) {
            i++;
        }
        return i;
    }

    private boolean skipSpace() {
        int start = at;
        for (int c = peek(); c == ' ' || c == '\n' || c == '\t' || c == '\r'; c = peek()) {
            at++;
        }
        return at > start;
    }

    private boolean take(char expected) {
        boolean found = peek() == expected;
        at += found ? 1 : 0;
        return found;
    }

    private int peek() {
        return at < text.length ? text[at] : -1;
    }

    private static boolean[] characters(java.util.function.IntPredicate allowed) {
        boolean[] table = new boolean[256];
        for (int c = 0; c < table.length; c++) {
            table[c] = allowed.test(c);
        }
        return table;
    }
}

package io.tidemark.server.stream;

/**
 * The offsets that clients see. A client may keep nothing but the number, so its first four digits tell which topic it is of.
 * All have 16 digits: they sort as text too, and JavaScript holds them exactly.
 */
record Numbering(long base) {
    /** The offsets of earlier releases, which name no topic. */
    static final Numbering BARE = new Numbering(0);

    private static final long SPAN = 1_000_000_000_000L;
    private static final int FIRST_TAG = 1000;
    private static final int TAGS = 8000;

    static Numbering ofTopic(String topicId) {
        return new Numbering((FIRST_TAG + Math.floorMod(topicId.hashCode(), TAGS)) * SPAN);
    }

    static Numbering ofOffset(long offset) {
        return new Numbering(offset - offset % SPAN);
    }
}

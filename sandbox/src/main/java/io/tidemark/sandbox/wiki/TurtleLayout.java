package io.tidemark.sandbox.wiki;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Lays triples out as Wikibase does: a block for each run of one subject, and a line for each triple. */
final class TurtleLayout {
    private final StringBuilder text;
    private String subject = "";
    private String predicate = "";

    TurtleLayout(String header) {
        text = new StringBuilder(header);
    }

    TurtleLayout say(String newSubject, String newPredicate, String object) {
        if (!newSubject.equals(subject)) {
            text.append(subject.isEmpty() ? "\n" : " .\n\n")
                    .append(newSubject)
                    .append(' ')
                    .append(newPredicate)
                    .append(' ');
        } else if (!newPredicate.equals(predicate)) {
            text.append(" ;\n\t").append(newPredicate).append(' ');
        } else {
            text.append(",\n\t\t");
        }
        text.append(object);
        subject = newSubject;
        predicate = newPredicate;
        return this;
    }

    /** Says more of the same subject. */
    TurtleLayout and(String newPredicate, String object) {
        return say(subject, newPredicate, object);
    }

    byte[] bytes() {
        return (text + " .\n").getBytes(UTF_8);
    }
}

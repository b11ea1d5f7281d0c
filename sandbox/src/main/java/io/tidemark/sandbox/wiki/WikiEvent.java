package io.tidemark.sandbox.wiki;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidemark.model.EntityId;
import io.tidemark.model.EntityKind;
import io.tidemark.model.Json;
import io.tidemark.model.Site;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/** Something that happened to a page, as {@code mediawiki.page_change.v1} tells it. */
public record WikiEvent(Kind kind, EntityId entity, long pageId, long revision, long parent, Instant time) {
    /** The {@code page_change_kind}; a suppression is a delete that hides its content. */
    public enum Kind {
        CREATE,
        EDIT,
        DELETE,
        SUPPRESS,
        UNDELETE,
        VISIBILITY_CHANGE
    }

    /** The event's {@code meta.id}. */
    public String id() {
        return UUID.nameUUIDFromBytes(toString().getBytes(UTF_8)).toString();
    }

    /** Its row in the recent changes. A suppression has none. */
    Optional<ObjectNode> toRecentChange(Site site, long id) {
        ObjectNode row = Json.object()
                .put("rcid", id)
                .put("ns", site.namespace(entity.kind()).orElseThrow().id())
                .put("title", title(site, entity))
                .put("pageid", pageId)
                .put("timestamp", time.toString());
        return switch (kind) {
            case CREATE, EDIT ->
                Optional.of(row.put("type", parent == 0 ? "new" : "edit")
                        .put("revid", revision)
                        .put("old_revid", parent));
            case SUPPRESS -> Optional.empty();
            case DELETE, UNDELETE, VISIBILITY_CHANGE ->
                Optional.of(row.put("type", "log")
                        .put("revid", 0)
                        .put("old_revid", 0)
                        .put("logtype", "delete")
                        .put(
                                "logaction",
                                kind == Kind.DELETE ? "delete" : kind == Kind.UNDELETE ? "restore" : "revision"));
        };
    }

    /** A file's title does not name its entity. */
    static String title(Site site, EntityId entity) {
        return entity.kind() == EntityKind.MEDIA
                ? "File:Picture " + entity.number() + ".jpg"
                : site.title(entity).orElseThrow();
    }

    public byte[] toJson(Site site) {
        String id = id();
        ObjectNode event = Json.object()
                .put("$schema", "/mediawiki/page/change/1.3.0")
                .put("dt", time.toString())
                .put("wiki_id", "sandboxwiki")
                .put(
                        "page_change_kind",
                        (kind == Kind.SUPPRESS ? Kind.DELETE : kind).name().toLowerCase(Locale.ROOT))
                .put(
                        "changelog_kind",
                        switch (kind) {
                            case CREATE, UNDELETE -> "insert";
                            case EDIT, VISIBILITY_CHANGE -> "update";
                            case DELETE, SUPPRESS -> "delete";
                        });
        event.putObject("meta")
                .put("stream", "mediawiki.page_change.v1")
                .put("domain", site.domain())
                .put("id", id)
                .put("request_id", id)
                .put("dt", time.toString());
        event.putObject("performer").put("user_text", "Sandbox bot").put("is_bot", true);
        event.putObject("page")
                .put("page_id", pageId)
                .put("page_title", title(site, entity))
                .put("namespace_id", site.namespace(entity.kind()).orElseThrow().id())
                .put("is_redirect", false);
        ObjectNode latest = event.putObject("revision").put("rev_id", revision).put("rev_dt", time.toString());
        if (parent > 0) {
            latest.put("rev_parent_id", parent);
        }
        if (kind != Kind.SUPPRESS) {
            String role = entity.kind() == EntityKind.MEDIA ? "mediainfo" : "main";
            latest.putObject("content_slots")
                    .putObject(role)
                    .put("slot_role", role)
                    .put("content_model", WikiServer.contentModel(entity.kind()));
        }
        return Json.write(event);
    }
}

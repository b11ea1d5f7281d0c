package io.tidemark.storage;

import io.tidemark.config.CheckpointSettings;
import io.tidemark.config.Secret;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/**
 * A folder or an S3 prefix, in a form that can be sent to a task.
 *
 * @param keys S3's access key and secret key, which the settings leave behind when they are sent; empty if the SDK is to
 *     find them
 */
public record Place(String location, CheckpointSettings.S3 s3, List<Secret> keys) implements Serializable {
    private static final String S3 = "s3://";

    /** With {@code sendKeys} the keys in the settings travel too, which is fit only within one process. */
    public static Place of(String location, CheckpointSettings.S3 s3, boolean sendKeys) {
        return new Place(
                CheckpointSettings.location(location).replaceFirst("^file://", ""),
                s3,
                sendKeys ? S3Clients.keys(s3) : List.of());
    }

    public Storage open() {
        if (!location.startsWith(S3)) {
            return new FolderStorage(Path.of(location));
        }
        int slash = location.indexOf('/', S3.length());
        return new S3Storage(
                S3Clients.of(s3, keys.isEmpty() ? S3Clients.keys(s3) : keys),
                location.substring(S3.length(), slash),
                location.substring(slash + 1));
    }

    /** The whole name of one of its files. */
    public String describe(String name) {
        return name.isEmpty() ? location : location + "/" + name;
    }
}

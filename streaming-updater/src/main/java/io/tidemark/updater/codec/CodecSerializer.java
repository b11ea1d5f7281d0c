package io.tidemark.updater.codec;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Objects;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSchemaCompatibility;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/** Lets Flink use a {@link Codec}, and migrate state that an earlier version of it wrote. */
public final class CodecSerializer<T> extends TypeSerializer<T> {
    private final Codec<T> codec;
    private final int version;

    CodecSerializer(Codec<T> codec, int version) {
        this.codec = codec;
        this.version = version;
    }

    @Override
    public void serialize(T value, DataOutputView out) throws IOException {
        codec.write(value, out);
    }

    @Override
    public T deserialize(DataInputView in) throws IOException {
        return codec.read(in, version);
    }

    @Override
    public T deserialize(T reuse, DataInputView in) throws IOException {
        return deserialize(in);
    }

    @Override
    public boolean isImmutableType() {
        return true;
    }

    @Override
    public TypeSerializer<T> duplicate() {
        return this;
    }

    @Override
    public @Nullable T createInstance() {
        return null;
    }

    @Override
    public T copy(T value) {
        return value;
    }

    @Override
    public T copy(T value, T reuse) {
        return value;
    }

    @Override
    public void copy(DataInputView in, DataOutputView out) throws IOException {
        serialize(deserialize(in), out);
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CodecSerializer<?> that && codec.type() == that.codec.type() && version == that.version;
    }

    @Override
    public int hashCode() {
        return Objects.hash(codec.type(), version);
    }

    @Override
    public TypeSerializerSnapshot<T> snapshotConfiguration() {
        Snapshot<T> snapshot = new Snapshot<>();
        snapshot.serializer = this;
        return snapshot;
    }

    /** What a checkpoint says about a state's format: the codec's class and version. */
    public static final class Snapshot<T> implements TypeSerializerSnapshot<T> {
        private @Nullable CodecSerializer<T> serializer;

        @Override
        public int getCurrentVersion() {
            return 1;
        }

        @Override
        public void writeSnapshot(DataOutputView out) throws IOException {
            out.writeUTF(restoreSerializer().codec.getClass().getName());
            out.writeInt(restoreSerializer().version);
        }

        @Override
        public void readSnapshot(int snapshotVersion, DataInputView in, ClassLoader loader) throws IOException {
            Class<Codec<T>> codecClass = InstantiationUtil.resolveClassByName(in, loader);
            Codec<T> codec = InstantiationUtil.instantiate(codecClass);
            int version = in.readInt();
            if (version > codec.version()) {
                throw new IOException("The state was written by a newer Tidemark ("
                        + codec.type().getSimpleName() + " in format " + version
                        + "); run that release or a later one.");
            }
            serializer = new CodecSerializer<>(codec, version);
        }

        @Override
        public CodecSerializer<T> restoreSerializer() {
            return requireNonNull(serializer);
        }

        @Override
        public TypeSerializerSchemaCompatibility<T> resolveSchemaCompatibility(TypeSerializerSnapshot<T> old) {
            if (!(old instanceof Snapshot<T> stored)
                    || stored.restoreSerializer().codec.type()
                            != restoreSerializer().codec.type()) {
                return TypeSerializerSchemaCompatibility.incompatible();
            }
            return stored.restoreSerializer().version == restoreSerializer().version
                    ? TypeSerializerSchemaCompatibility.compatibleAsIs()
                    : TypeSerializerSchemaCompatibility.compatibleAfterMigration();
        }
    }
}

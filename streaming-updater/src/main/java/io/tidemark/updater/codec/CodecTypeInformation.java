package io.tidemark.updater.codec;

import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.jspecify.annotations.Nullable;

/** Declares the type of a stream to be that of a {@link Codec}. */
final class CodecTypeInformation<T> extends TypeInformation<T> {
    private final Codec<T> codec;

    CodecTypeInformation(Codec<T> codec) {
        this.codec = codec;
    }

    @Override
    public TypeSerializer<T> createSerializer(SerializerConfig config) {
        return codec.serializer();
    }

    @Override
    public Class<T> getTypeClass() {
        return codec.type();
    }

    @Override
    public boolean isBasicType() {
        return false;
    }

    @Override
    public boolean isTupleType() {
        return false;
    }

    @Override
    public boolean isKeyType() {
        return false;
    }

    @Override
    public int getArity() {
        return 1;
    }

    @Override
    public int getTotalFields() {
        return 1;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof CodecTypeInformation;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CodecTypeInformation<?> that && codec.type() == that.codec.type();
    }

    @Override
    public int hashCode() {
        return codec.type().hashCode();
    }

    @Override
    public String toString() {
        return codec.type().getSimpleName();
    }
}

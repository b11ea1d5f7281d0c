package io.tidemark.updater.entity;

import io.tidemark.model.sequencing.EntityState;
import io.tidemark.updater.codec.Codec;
import io.tidemark.updater.codec.Fields;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import org.apache.flink.api.common.state.ValueStateDescriptor;

/** The format of what is remembered of every entity: 13 bytes at Wikidata's revision numbers. */
public final class EntityStateFormat implements Codec<EntityState> {
    private static final List<EntityState.Status> STATUSES =
            List.of(EntityState.Status.NONE, EntityState.Status.LIVE, EntityState.Status.DELETED);

    public static ValueStateDescriptor<EntityState> descriptor() {
        return new ValueStateDescriptor<>("entities", new EntityStateFormat().serializer());
    }

    @Override
    public Class<EntityState> type() {
        return EntityState.class;
    }

    @Override
    public int version() {
        return 1;
    }

    @Override
    public void write(EntityState state, DataOutput out) throws IOException {
        out.writeByte(STATUSES.indexOf(state.status()));
        Fields.writeNumber(state.revision(), out);
        Fields.writeNumber(state.heard(), out);
        Fields.writeNumber(state.revision() - state.published(), out);
    }

    @Override
    public EntityState read(DataInput in, int version) throws IOException {
        EntityState.Status status = STATUSES.get(in.readByte());
        long revision = Fields.readNumber(in);
        return new EntityState(status, revision, Fields.readNumber(in), revision - Fields.readNumber(in));
    }
}

package io.tidemark.updater.entity;

import io.tidemark.model.mutation.Operation;
import io.tidemark.model.sequencing.Ticket;
import io.tidemark.model.sequencing.Work;
import io.tidemark.updater.codec.Codec;
import io.tidemark.updater.codec.Fields;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** The format of pending work. */
public final class WorkFormat implements Codec<Work> {
    @Override
    public Class<Work> type() {
        return Work.class;
    }

    @Override
    public int version() {
        return 1;
    }

    @Override
    public void write(Work work, DataOutput out) throws IOException {
        out.writeUTF(work.operation().name());
        out.writeBoolean(work.edited());
        Fields.writeTime(work.time(), out);
        Fields.writeOrigin(work.origin(), out);
        Fields.writeTime(work.ingested(), out);
        Fields.writeTime(work.floor(), out);
        Ticket ticket = work.ticket();
        out.writeBoolean(ticket != null);
        if (ticket != null) {
            out.writeUTF(ticket.repairId());
            Fields.writeTime(ticket.asOf(), out);
        }
    }

    @Override
    public Work read(DataInput in, int version) throws IOException {
        return new Work(
                Operation.valueOf(in.readUTF()),
                in.readBoolean(),
                Fields.readTime(in),
                Fields.readOrigin(in),
                Fields.readTime(in),
                Fields.readTime(in),
                in.readBoolean() ? new Ticket(in.readUTF(), Fields.readTime(in)) : null);
    }
}

package modular;

import io.netty.buffer.ByteBuf;
import io.threadfirst.netty.ThreadFirstNetty;

public final class Tcp {
    public static void main(String[] args) throws Exception {
        Server.ask("?", (pipeline, pool) -> pipeline.addLast(ThreadFirstNetty.offload(
                pool, ByteBuf.class, (context, bytes) -> context.writeAndFlush(Server.answer()))));
    }
}

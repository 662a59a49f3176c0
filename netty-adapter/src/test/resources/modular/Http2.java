package modular;

import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.threadfirst.netty.ThreadFirstNetty;

public final class Http2 {
    private static final String PREFACE = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
    private static final String NO_SETTINGS = "\0\0\0\4\0\0\0\0\0";
    /** A HEADERS frame that ends stream 1, with GET, http and / from HPACK's static table. */
    private static final String GET = "\0\0\3\1\5\0\0\0\1\202\206\204";

    public static void main(String[] args) throws Exception {
        Server.ask(PREFACE + NO_SETTINGS + GET, (pipeline, pool) -> {
            pipeline.addLast(Http2FrameCodecBuilder.forServer().build());
            ThreadFirstNetty.addHttp(pipeline, pool, (channel, request) ->
                    new DefaultFullHttpResponse(request.protocolVersion(), HttpResponseStatus.OK, Server.answer()));
        });
    }
}

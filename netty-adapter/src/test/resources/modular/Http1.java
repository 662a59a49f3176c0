package modular;

import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.threadfirst.netty.ThreadFirstNetty;

public final class Http1 {
    public static void main(String[] args) throws Exception {
        Server.ask("GET / HTTP/1.1\r\n\r\n", (pipeline, pool) -> {
            ThreadFirstNetty.addHttp(pipeline, pool, (channel, request) ->
                    new DefaultFullHttpResponse(request.protocolVersion(), HttpResponseStatus.OK, Server.answer()));
        });
    }
}

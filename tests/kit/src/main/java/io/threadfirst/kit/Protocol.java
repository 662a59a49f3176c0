package io.threadfirst.kit;

/** What a client speaks. Cleartext HTTP/2 starts with prior knowledge; under TLS, ALPN decides. */
public enum Protocol {
    HTTP1,
    HTTP2,
    HTTP1_TLS,
    HTTP2_TLS;

    public boolean isHttp2() {
        return this == HTTP2 || this == HTTP2_TLS;
    }

    public boolean isSecure() {
        return this == HTTP1_TLS || this == HTTP2_TLS;
    }
}

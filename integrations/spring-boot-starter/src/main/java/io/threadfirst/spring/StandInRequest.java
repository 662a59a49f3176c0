package io.threadfirst.spring;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletContext;
import jakarta.servlet.http.HttpServletMapping;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.MappingMatch;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriComponentsBuilder;
import org.springframework.web.util.UriUtils;

/** A shed request's head as a servlet request, for the application's own CORS rules, mappings and metrics to look at. */
final class StandInRequest extends HttpServletRequestWrapper {
    private static final HttpServletRequest BLANK = Blank.of(HttpServletRequest.class);

    private final RequestHead head;
    private final ServletContext application;
    /** Empty if the dispatcher is the default servlet. */
    private final String servletPrefix;

    private final Map<String, Object> attributes = new HashMap<>();

    StandInRequest(RequestHead head, ServletContext application, String servletPrefix) {
        super(BLANK);
        this.head = head;
        this.application = application;
        this.servletPrefix = servletPrefix;
    }

    /** Returns whether the request is the dispatcher's, as opposed to another servlet's or another context's. */
    boolean isForTheDispatcher() {
        return (head.path() + "/").startsWith(getContextPath() + servletPrefix + "/");
    }

    String pathInApplication() {
        String path = head.path().startsWith(getContextPath())
                ? head.path().substring(getContextPath().length())
                : head.path();
        return UriUtils.decode(path, StandardCharsets.UTF_8);
    }

    private boolean hasPathInfo() {
        return !servletPrefix.isEmpty() && isForTheDispatcher();
    }

    @Override
    public String getMethod() {
        return head.method();
    }

    @Override
    public String getScheme() {
        return head.scheme();
    }

    @Override
    public boolean isSecure() {
        return head.scheme().equals("https");
    }

    @Override
    public String getServerName() {
        return head.host();
    }

    @Override
    public int getServerPort() {
        return head.port();
    }

    @Override
    public String getProtocol() {
        return head.protocol();
    }

    @Override
    public String getRemoteAddr() {
        return head.client();
    }

    @Override
    public String getRequestURI() {
        return head.path();
    }

    @Override
    @SuppressWarnings("JdkObsolete") // the interface's choice
    public StringBuffer getRequestURL() {
        return new StringBuffer(head.scheme() + "://" + head.host() + ":" + head.port() + head.path());
    }

    @Override
    public String getContextPath() {
        return application.getContextPath();
    }

    @Override
    public String getServletPath() {
        return hasPathInfo() ? servletPrefix : pathInApplication();
    }

    @Override
    public @Nullable String getPathInfo() {
        return hasPathInfo() ? pathInApplication().substring(servletPrefix.length()) : null;
    }

    @Override
    public HttpServletMapping getHttpServletMapping() {
        return hasPathInfo()
                ? new Mapping("", servletPrefix + "/*", "dispatcherServlet", MappingMatch.PATH)
                : new Mapping("", "/", "dispatcherServlet", MappingMatch.DEFAULT);
    }

    private record Mapping(String getMatchValue, String getPattern, String getServletName, MappingMatch getMappingMatch)
            implements HttpServletMapping {}

    @Override
    public @Nullable String getQueryString() {
        return head.query();
    }

    @Override
    public Map<String, String[]> getParameterMap() {
        Map<String, String[]> parameters = new HashMap<>();
        UriComponentsBuilder.newInstance()
                .query(head.query())
                .build()
                .getQueryParams()
                .forEach((name, values) -> parameters.put(
                        decode(name),
                        values.stream().map(StandInRequest::decode).toArray(String[]::new)));
        return parameters;
    }

    private static String decode(@Nullable String text) {
        return text == null ? "" : URLDecoder.decode(text, StandardCharsets.UTF_8);
    }

    @Override
    public Enumeration<String> getParameterNames() {
        return Collections.enumeration(getParameterMap().keySet());
    }

    @Override
    public String @Nullable [] getParameterValues(String name) {
        return getParameterMap().get(name);
    }

    @Override
    public @Nullable String getParameter(String name) {
        String[] values = getParameterValues(name);
        return values == null ? null : values[0];
    }

    @Override
    public @Nullable String getHeader(String name) {
        return head.values(name).findFirst().orElse(null);
    }

    @Override
    public Enumeration<String> getHeaders(String name) {
        return Collections.enumeration(head.values(name).toList());
    }

    @Override
    public Enumeration<String> getHeaderNames() {
        return Collections.enumeration(
                head.headers().stream().map(Map.Entry::getKey).distinct().toList());
    }

    @Override
    public @Nullable String getContentType() {
        return getHeader("Content-Type");
    }

    @Override
    public @Nullable Object getAttribute(String name) {
        return attributes.get(name);
    }

    @Override
    public Enumeration<String> getAttributeNames() {
        return Collections.enumeration(List.copyOf(attributes.keySet()));
    }

    @Override
    public void setAttribute(String name, @Nullable Object value) {
        attributes.compute(name, (same, earlier) -> value);
    }

    @Override
    public void removeAttribute(String name) {
        attributes.remove(name);
    }

    @Override
    public DispatcherType getDispatcherType() {
        return DispatcherType.REQUEST;
    }

    @Override
    public ServletContext getServletContext() {
        return application;
    }
}

package io.threadfirst.loadkit;

import java.util.Locale;

/** An SVG document in the making. It has its own white background, so that it reads on a dark page too. */
final class Svg {
    static final String INK = "#1f2328";
    static final String MUTED = "#59636e";
    static final String GRID = "#e1e4e8";

    private final StringBuilder body = new StringBuilder();

    void rect(double x, double y, double width, double height, String fill) {
        add(String.format(
                Locale.ROOT,
                "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>",
                x,
                y,
                width,
                height,
                fill));
    }

    void line(double x1, double y1, double x2, double y2, String stroke) {
        add(String.format(Locale.ROOT, "<path d='M%.1f %.1fL%.1f %.1f' stroke='%s'/>", x1, y1, x2, y2, stroke));
    }

    void curve(String path, String stroke) {
        add(String.format(
                Locale.ROOT,
                "<path d='%s' fill='none' stroke='%s' stroke-width='2' stroke-linejoin='round' stroke-linecap='round'/>",
                path,
                stroke));
    }

    void heading(double x, double y, int size, String text) {
        add(String.format(
                Locale.ROOT,
                "<text x='%.1f' y='%.1f' font-size='%d' font-weight='bold' fill='%s'>%s</text>",
                x,
                y,
                size,
                INK,
                escape(text)));
    }

    void text(double x, double y, String anchor, String fill, String text) {
        add(String.format(
                Locale.ROOT,
                "<text x='%.1f' y='%.1f' text-anchor='%s' fill='%s'>%s</text>",
                x,
                y,
                anchor,
                fill,
                escape(text)));
    }

    private void add(String element) {
        body.append(element).append('\n');
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    String finish(int width, int height, String title) {
        return "<svg xmlns='http://www.w3.org/2000/svg' width='" + width + "' height='" + height + "' viewBox='0 0 "
                + width + " " + height + "' font-family='Helvetica, Arial, sans-serif' font-size='12' role='img'>\n"
                + "<title>" + escape(title) + "</title>\n<rect width='100%' height='100%' fill='#fff'/>\n" + body
                + "</svg>\n";
    }
}

package io.threadfirst.loadkit;

import java.util.ArrayList;
import java.util.List;

/** Panels of horizontal bars, in a grid. Each panel has its own scale, which starts at zero. */
public final class BarChart {
    private static final int MARGIN = 20;
    private static final int PANEL_WIDTH = 300;
    private static final int LABEL_WIDTH = 114;
    private static final int BAR_WIDTH = 124;
    private static final int PITCH = 20;

    /** A value, with a whisker from {@code min} to {@code max}. */
    public record Bar(String label, Tone tone, double value, double min, double max) {}

    private record Panel(String title, String unit, List<Bar> bars) {}

    private final String title;
    private final String subtitle;
    private final List<Panel> panels = new ArrayList<>();

    /** Starts an empty chart. */
    public BarChart(String title, String subtitle) {
        this.title = title;
        this.subtitle = subtitle;
    }

    /** Adds a panel. */
    public BarChart panel(String title, String unit, List<Bar> bars) {
        panels.add(new Panel(title, unit, List.copyOf(bars)));
        return this;
    }

    /** Draws the chart with this many panels side by side. */
    public String toSvg(int columns) {
        Svg svg = new Svg();
        svg.heading(MARGIN, 30, 17, title);
        svg.text(MARGIN, 49, "start", Svg.MUTED, subtitle);
        int top = 66;
        int bottom = top;
        for (int i = 0; i < panels.size(); i++) {
            if (i % columns == 0) {
                top = bottom;
            }
            bottom = Math.max(bottom, draw(svg, panels.get(i), MARGIN + i % columns * PANEL_WIDTH, top));
        }
        return svg.finish(2 * MARGIN + columns * PANEL_WIDTH, bottom, title);
    }

    private static int draw(Svg svg, Panel panel, int left, int top) {
        svg.heading(left, top + 16, 13, panel.title());
        svg.text(left, top + 32, "start", Svg.MUTED, panel.unit());
        double most = panel.bars().stream()
                .mapToDouble(Bar::max)
                .filter(max -> Double.isFinite(max) && max > 0)
                .max()
                .orElse(1);
        double scale = BAR_WIDTH / most;
        int zero = left + LABEL_WIDTH;
        int y = top + 42;
        for (Bar bar : panel.bars()) {
            svg.text(zero - 6, y + 12, "end", Svg.INK, bar.label());
            double end = zero;
            if (Double.isFinite(bar.max())) {
                end += bar.max() * scale;
                svg.rect(zero, y, bar.value() * scale, PITCH - 5, bar.tone().colour);
                svg.line(zero + bar.min() * scale, y + 7.5, end, y + 7.5, Svg.INK);
            }
            svg.text(end + 5, y + 12, "start", Svg.INK, Figures.format(bar.value()));
            y += PITCH;
        }
        return y + 14;
    }
}

package io.threadfirst.loadkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Panels of lines, one above the other, on a shared time axis. */
public final class TimeChart {
    private static final int WIDTH = 860;
    private static final int LEFT = 70;
    private static final int PLOT_WIDTH = WIDTH - LEFT - 24;
    private static final int PLOT_HEIGHT = 110;
    private static final int PANEL_HEIGHT = PLOT_HEIGHT + 44;
    private static final int TOP = 78;

    /** Values at even steps from time zero; NaN leaves a gap. */
    public record Line(String label, Tone tone, List<Double> values) {}

    private record Panel(String title, List<Line> lines) {}

    private record Mark(double seconds, String label) {}

    private final String title;
    private final double stepSeconds;
    private final List<Panel> panels = new ArrayList<>();
    private final List<Mark> marks = new ArrayList<>();

    /** Starts an empty chart whose values lie this far apart. */
    public TimeChart(String title, double stepSeconds) {
        this.title = title;
        this.stepSeconds = stepSeconds;
    }

    /** Adds a panel, whose title should give the unit. */
    public TimeChart panel(String title, Line... lines) {
        panels.add(new Panel(title, Arrays.asList(lines)));
        return this;
    }

    /** Marks the start of a phase across all panels. */
    public TimeChart mark(double seconds, String label) {
        marks.add(new Mark(seconds, label));
        return this;
    }

    /** Draws the chart. */
    public String toSvg() {
        int steps = panels.stream()
                .flatMap(panel -> panel.lines().stream())
                .mapToInt(line -> line.values().size() - 1)
                .reduce(1, Math::max);
        double seconds = steps * stepSeconds;
        int bottom = TOP + panels.size() * PANEL_HEIGHT - 18;
        Svg svg = new Svg();
        svg.heading(20, 30, 17, title);
        for (Mark mark : marks) {
            double x = LEFT + mark.seconds() / seconds * PLOT_WIDTH;
            svg.line(x, TOP - 26, x, TOP - 8, Svg.MUTED);
            svg.text(x + 5, TOP - 13, "start", Svg.MUTED, mark.label());
            for (int i = 1; i <= panels.size(); i++) {
                int floor = TOP + i * PANEL_HEIGHT - 18;
                svg.line(x, floor - PLOT_HEIGHT, x, floor, Svg.GRID);
            }
        }
        for (int i = 0; i < panels.size(); i++) {
            draw(svg, panels.get(i), TOP + i * PANEL_HEIGHT, steps);
        }
        double tick = roundUp(seconds / 10);
        for (int i = 0; i * tick <= seconds; i++) {
            double x = LEFT + i * tick / seconds * PLOT_WIDTH;
            svg.text(x, bottom + 18, "middle", Svg.MUTED, Figures.format(i * tick) + " s");
        }
        return svg.finish(WIDTH, bottom + 34, title);
    }

    private static void draw(Svg svg, Panel panel, int top, int steps) {
        svg.heading(LEFT, top + 14, 13, panel.title());
        double most = panel.lines().stream()
                .flatMap(line -> line.values().stream())
                .filter(Double::isFinite)
                .reduce(1.0, Math::max);
        double tick = roundUp(most / 4);
        double ceiling = Math.ceil(most / tick) * tick;
        int floor = top + 26 + PLOT_HEIGHT;
        for (int i = 0; i * tick <= ceiling; i++) {
            double y = floor - i * tick / ceiling * PLOT_HEIGHT;
            svg.line(LEFT, y, LEFT + PLOT_WIDTH, y, Svg.GRID);
            svg.text(LEFT - 6, y + 4, "end", Svg.MUTED, Figures.format(i * tick));
        }
        double legend = LEFT
                + PLOT_WIDTH
                - panel.lines().stream().mapToInt(TimeChart::legendWidth).sum();
        for (Line line : panel.lines()) {
            svg.curve(
                    path(line.values(), (double) PLOT_WIDTH / steps, floor, PLOT_HEIGHT / ceiling), line.tone().colour);
            svg.rect(legend + 10, top + 8, 14, 4, line.tone().colour);
            svg.text(legend + 28, top + 14, "start", Svg.INK, line.label());
            legend += legendWidth(line);
        }
    }

    private static int legendWidth(Line line) {
        return 32 + 7 * line.label().length();
    }

    private static String path(List<Double> values, double xScale, int floor, double yScale) {
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < values.size(); i++) {
            if (Double.isFinite(values.get(i))) {
                String point =
                        String.format(Locale.ROOT, "%.1f %.1f", LEFT + i * xScale, floor - values.get(i) * yScale);
                // A segment starts with a line to itself, so that a lone value shows as a dot.
                path.append(i > 0 && Double.isFinite(values.get(i - 1)) ? "" : "M" + point)
                        .append("L")
                        .append(point);
            }
        }
        return path.toString();
    }

    /** Rounds up to 1, 2 or 5 times a power of ten. */
    private static double roundUp(double value) {
        double power = Math.pow(10, Math.floor(Math.log10(value)));
        double leading = value / power;
        return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
    }
}

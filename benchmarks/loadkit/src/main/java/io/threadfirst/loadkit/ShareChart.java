package io.threadfirst.loadkit;

import java.util.List;

/** A table of bars that all run from 0 to 100%: a column for each contender, and a line for each case. */
public final class ShareChart {
    private static final int MARGIN = 20;
    private static final int LABEL_WIDTH = 270;
    private static final int COLUMN_WIDTH = 145;
    private static final int BAR_WIDTH = 96;
    private static final int BAR_HEIGHT = 16;
    private static final int PITCH = 25;

    /** A contender. */
    public record Column(String heading, Tone tone) {}

    private final Svg svg = new Svg();
    private final String title;
    private final List<Column> columns;
    private int top = 86;

    /** Starts an empty chart. */
    public ShareChart(String title, String subtitle, List<Column> columns) {
        this.title = title;
        this.columns = List.copyOf(columns);
        svg.heading(MARGIN, 30, 17, title);
        svg.text(MARGIN, 49, "start", Svg.MUTED, subtitle);
        for (int i = 0; i < columns.size(); i++) {
            svg.heading(left(i), top - 7, 13, columns.get(i).heading());
        }
    }

    /** Starts a group of lines. */
    public void section(String heading, String unit) {
        svg.line(MARGIN, top + 2, left(columns.size()), top + 2, Svg.GRID);
        svg.heading(MARGIN, top + 21, 13, heading);
        svg.text(left(0), top + 21, "start", Svg.MUTED, unit);
        top += PITCH + 6;
    }

    /** Adds a percentage for each column. NaN gets no bar. */
    public void line(String label, List<Double> shares) {
        svg.text(MARGIN, top + 12, "start", Svg.INK, label);
        for (int i = 0; i < columns.size(); i++) {
            double share = shares.get(i);
            svg.rect(left(i), top, BAR_WIDTH, BAR_HEIGHT, Svg.GRID);
            if (!Double.isNaN(share)) {
                svg.rect(
                        left(i),
                        top,
                        Math.min(share, 100) * BAR_WIDTH / 100,
                        BAR_HEIGHT,
                        columns.get(i).tone().colour);
            }
            svg.text(left(i) + BAR_WIDTH + 5, top + 12, "start", Svg.INK, Figures.format(share));
        }
        top += PITCH;
    }

    /** Draws the chart. */
    public String toSvg() {
        return svg.finish(left(columns.size()) + MARGIN, top + 10, title);
    }

    private static int left(int column) {
        return MARGIN + LABEL_WIDTH + column * COLUMN_WIDTH;
    }
}

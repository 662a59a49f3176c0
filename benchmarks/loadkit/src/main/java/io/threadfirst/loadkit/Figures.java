package io.threadfirst.loadkit;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/** Formats measured numbers. */
public final class Figures {
    private Figures() {}

    /** Rounds to three significant digits. */
    public static String format(double value) {
        if (!Double.isFinite(value)) {
            return value == Double.POSITIVE_INFINITY ? "∞" : "n/a";
        }
        return new DecimalFormat("#,##0.###", DecimalFormatSymbols.getInstance(Locale.ROOT))
                .format(BigDecimal.valueOf(value).round(new MathContext(3)));
    }
}

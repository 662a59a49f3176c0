package io.threadfirst.loadkit;

/** The colour of a bar or a line, by what it stands for. */
public enum Tone {
    /** ThreadFirst. */
    OURS("#0969da"),
    /** What ThreadFirst is compared with. */
    PEER("#d9822b"),
    /** Context, such as a limit or the offered load. */
    REFERENCE("#afb8c1");

    final String colour;

    Tone(String colour) {
        this.colour = colour;
    }
}

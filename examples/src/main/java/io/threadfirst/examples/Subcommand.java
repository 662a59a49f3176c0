package io.threadfirst.examples;

import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What the commands share: their output, and their way of refusing a flag. */
abstract class Subcommand implements Callable<Integer> {
    @Spec
    @Nullable
    CommandSpec spec;

    final PrintWriter out() {
        return commandLine().getOut();
    }

    final ParameterException badUsage(@Nullable String message) {
        return new ParameterException(commandLine(), message);
    }

    final void checkRange(String flag, int value, int min, int max) {
        if (value < min || value > max) {
            throw badUsage(flag + " " + value + ": must be from " + min + " to " + max);
        }
    }

    private CommandLine commandLine() {
        return Objects.requireNonNull(spec).commandLine();
    }
}

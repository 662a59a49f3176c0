package io.threadfirst.examples;

import java.io.PrintWriter;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The command line of {@code threadfirst-examples.jar}. */
@Command(
        name = "threadfirst-examples.jar",
        synopsisSubcommandLabel = "COMMAND",
        description = "Runs Jetty, Undertow or Netty on a thread-first pool.")
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    /** Runs one command, and exits with 0, 1 if it failed, or 2 if the command line is wrong. */
    public static void main(String[] args) {
        Logs.showWarnings();
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        CommandLine main = new CommandLine(new Main());
        for (ServerKind kind : ServerKind.values()) {
            CommandLine serve = new CommandLine(new ServeCommand(kind));
            serve.getCommandSpec().usageMessage().description("Serve on loopback with " + kind.title() + ".");
            main.addSubcommand(kind.toString(), serve);
        }
        main.addSubcommand("compare", new CompareCommand());
        main.addSubcommand("soak", new SoakCommand());
        String commands = String.join(", ", main.getSubcommands().keySet());
        return main.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((problem, args) -> {
                    CommandLine command = problem.getCommandLine();
                    String hint = command.getParent() == null ? "commands: " + commands : "see --help";
                    printError(command.getErr(), problem.getMessage() + " (" + hint + ")");
                    return ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (!(failure instanceof CommandFailure)) {
                        throw failure;
                    }
                    printError(command.getErr(), Objects.requireNonNull(failure.getMessage()));
                    return ExitCode.SOFTWARE;
                });
    }

    private static void printError(PrintWriter err, String message) {
        err.println("error: " + message.replaceAll("\\p{Cntrl}+", " "));
    }
}

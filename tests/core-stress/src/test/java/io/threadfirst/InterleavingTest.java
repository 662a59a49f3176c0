package io.threadfirst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.threadfirst.internal.observe.Log;
import io.threadfirst.internal.observe.Monitor;
import io.threadfirst.internal.observe.Sampler;
import io.threadfirst.internal.queue.Backoff;
import io.threadfirst.internal.settings.Check;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionResult;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.kotlinx.lincheck.util.ExceptionResult;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.verifier.Verifier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Model-checks the {@link Races}. They share two tests because Lincheck spends seconds instrumenting the JVM for each; a
 * failure names its race. {@code -Dlincheck.races=<prefix>} picks some, and {@code -Dlincheck.interleavings} goes deeper.
 */
class InterleavingTest {
    private static final int INTERLEAVINGS = Integer.getInteger("lincheck.interleavings", 100);
    /** The search reaches the faults of the retirement races only at a greater depth. */
    private static final int RETIREMENT_INTERLEAVINGS = 5 * INTERLEAVINGS;

    private static final String PREFIX = System.getProperty("lincheck.races", "");

    /**
     * No decision depends on these, so switching threads inside them would only dilute the search. Lincheck would also
     * take the back-off's bounded loop for a livelock.
     */
    private static final String[] BYSTANDERS = Stream.of(
                    Backoff.class, Monitor.class, Log.class, Sampler.class, Check.class)
            .map(Class::getName)
            .toArray(String[]::new);

    /** These run only under the scheduler's lock, so no other thread can see their steps. */
    private static final String[] UNDER_THE_LOCK = {
        "io.threadfirst.internal.admission.Policy", "io.threadfirst.internal.admission.WaitingRoom"
    };

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void noInterleavingBreaksAnInvariant() throws NoSuchMethodException {
        List<Method> races = findRaces();
        assertThat(races).isNotEmpty();
        Method manyProcessors = Scene.class.getMethod("simulateManyProcessors");

        checkScenarios(
                Stream.concat(
                                races.stream()
                                        .filter(race -> !isRetirement(race))
                                        .map(List::of),
                                races.stream()
                                        .filter(race -> race.isAnnotationPresent(Races.DependsOnProcessorCount.class))
                                        .map(race -> List.of(manyProcessors, race)))
                        .toList(),
                INTERLEAVINGS);
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void noInterleavingOfARetirementBreaksAnInvariant() throws NoSuchMethodException {
        checkScenarios(
                findRaces().stream()
                        .filter(InterleavingTest::isRetirement)
                        .map(List::of)
                        .toList(),
                RETIREMENT_INTERLEAVINGS);
    }

    private static List<Method> findRaces() {
        return Arrays.stream(Races.class.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers())
                        && method.getName().startsWith(PREFIX))
                .sorted(Comparator.comparing(Method::getName))
                .toList();
    }

    private static boolean isRetirement(Method race) {
        return race.getName().startsWith("retirement");
    }

    /** Each scenario is a list of methods of {@link Races}, which are called in order. */
    private static void checkScenarios(List<List<Method>> scenarios, int interleavingCount)
            throws NoSuchMethodException {
        assumeFalse(scenarios.isEmpty(), "lincheck.races selects none of these races");
        var options = new ModelCheckingOptions()
                .iterations(0)
                // The first run instruments classes, which on a busy machine outlasts the default of 30 s.
                .invocationTimeout$lincheck(TimeUnit.MINUTES.toMillis(5))
                .invocationsPerIteration(interleavingCount)
                .addGuarantee(forClasses(BYSTANDERS).allMethods().ignore())
                .addGuarantee(forClasses(UNDER_THE_LOCK).allMethods().ignore())
                .addGuarantee(forClasses(Scene.class.getName())
                        .methods("afterTasksOf")
                        .ignore())
                .addGuarantee(forClasses(Requests.class.getName())
                        .methods("runElsewhere", "countedAsRunning")
                        .ignore())
                .verifier(NothingThrown.class);
        Method end = Scene.class.getMethod("end");
        for (List<Method> scenario : scenarios) {
            List<Actor> calls = Stream.concat(scenario.stream(), Stream.of(end))
                    .map(method -> new Actor(method, List.of()))
                    .toList();
            options.addCustomScenario(new ExecutionScenario(List.of(), List.of(calls), List.of(), null));
        }

        // Surefire walks the stack for each line on the console, and Lincheck takes that loop for a livelock.
        Logger logger = Logger.getLogger("io.threadfirst");
        logger.setLevel(Level.OFF);
        try {
            options.check(Races.class);
        } finally {
            logger.setLevel(null);
        }
    }

    public static final class NothingThrown implements Verifier {
        public NothingThrown(Class<?> specification) {}

        @Override
        public boolean verifyResults(ExecutionScenario scenario, ExecutionResult results) {
            return results.getParallelResultsWithClock().get(0).stream()
                    .noneMatch(step -> step.getResult() instanceof ExceptionResult);
        }
    }
}

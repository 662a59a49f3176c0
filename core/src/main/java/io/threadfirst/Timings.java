package io.threadfirst;

import java.time.Duration;

/**
 * How long tasks waited, or ran. A task is recorded when it finishes. Up to about 25,000 tasks a second every one is
 * timed; above that a random share is, and these figures are estimates. Percentiles are within about 3%, cover the last
 * 30 to 60 seconds, and are zero if no task finished in that time. Counts and totals of several pools can be added, but
 * percentiles cannot.
 *
 * @param count how many tasks the total covers, since the pool was built
 * @param total the sum of their times
 * @param p50 the recent median
 * @param p90 the recent 90th percentile
 * @param p99 the recent 99th percentile
 * @param max the longest recent time
 */
public record Timings(long count, Duration total, Duration p50, Duration p90, Duration p99, Duration max) {}

package io.threadfirst;

/**
 * One route's requests at one instant.
 *
 * @param name the route's pattern, in which {@code *} stands for whatever varies
 * @param running the requests that have started and not finished
 * @param waiting the requests that have not started
 * @param shed the requests that were shed since the pool began to keep this route apart; those that an adapter
 *     sheds before it offers them are only in the pool's count
 */
public record RouteStats(String name, int running, int waiting, long shed) {}

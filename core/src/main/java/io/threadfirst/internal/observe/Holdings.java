package io.threadfirst.internal.observe;

/** What a pool's requests hold outside its threads and its queue. */
public record Holdings(long bufferedBytes, int sideBusy, int sideBacklog) {}

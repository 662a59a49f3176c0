package io.threadfirst.netty;

import io.netty.util.AbstractReferenceCounted;
import io.netty.util.ReferenceCountUtil;
import io.threadfirst.ShedReason;
import org.jspecify.annotations.Nullable;

/**
 * The user event for a message that never reached its handler; see {@link OnShed#FIRE_EVENT}. Release the event, which
 * releases the message, or pass it on.
 */
public final class ShedMessage extends AbstractReferenceCounted {
    private final Object message;
    private final ShedReason reason;

    ShedMessage(Object message, ShedReason reason) {
        this.message = message;
        this.reason = reason;
    }

    /** Returns the message, which is valid until this event is released. */
    public Object message() {
        return message;
    }

    /** Returns why the message was shed. */
    public ShedReason reason() {
        return reason;
    }

    @Override
    public ShedMessage touch(@Nullable Object hint) {
        ReferenceCountUtil.touch(message, hint);
        return this;
    }

    @Override
    protected void deallocate() {
        ReferenceCountUtil.release(message);
    }

    @Override
    public String toString() {
        return "ShedMessage[" + reason + ", " + message.getClass().getName() + "]";
    }
}

import { type Msg, nanos, type Subscription } from "@nats-io/transport-node";
import { ACK_WAIT_MS, type ConsumerAddress } from "./consumers.ts";
import { type Delivered, isStatus, readDelivered } from "./delivered.ts";
import type { JetStream } from "./jetstream.ts";

/**
 * A pull lasts between one and two of these, which is shorter than the ack wait, or a frozen
 * replica's would take one event again and again. All end on the beat, so that a thousand idle
 * ones wake the process once.
 */
const BEAT_MS = ACK_WAIT_MS * 0.4;
const GRACE_MS = 1_000;
const EXPIRED = 408;

interface Pull {
  remaining: number;
  readonly deadline: number;
}

interface Inbox {
  readonly name: string;
  readonly subscription: Subscription;
}

/**
 * Asks one consumer for as many messages as there is room for, and no more: a prefetched message
 * would use up its ack wait unseen. A permanent inbox keeps an idle one nearly free.
 */
export class Puller {
  readonly #jetStream: JetStream;
  readonly #subject: string;
  readonly #listen: () => Inbox;
  #inbox: Inbox;
  /** By reply subject, oldest first. A message does not say which it fills, so only the sum is exact. */
  readonly #pulls = new Map<string, Pull>();
  #count = 0;

  /** `onExpiry` is called when a pull has run its time, and another can take its place. */
  constructor(
    jetStream: JetStream,
    { stream, name }: ConsumerAddress,
    onMessage: (message: Delivered) => void,
    onExpiry: () => void,
  ) {
    this.#jetStream = jetStream;
    this.#subject = `${jetStream.apiPrefix}.CONSUMER.MSG.NEXT.${stream}.${name}`;
    const callback = (error: Error | null, message: Msg): void => {
      if (error) return;
      if (!isStatus(message)) return onMessage(this.#take(message));
      this.#pulls.delete(message.subject);
      // Any other status is a refusal, and pulling again at once would spin.
      if (message.headers?.code === EXPIRED) onExpiry();
    };
    this.#listen = () => {
      const { link } = jetStream;
      const inbox = link.newInbox();
      return { name: inbox, subscription: link.nats.subscribe(`${inbox}.*`, { callback }) };
    };
    this.#inbox = this.#listen();
  }

  /** The messages that were asked for and may still come. */
  get expected(): number {
    let expected = 0;
    for (const { remaining } of this.#pulls.values()) expected += remaining;
    return expected;
  }

  pull(batch: number): void {
    const { link } = this.#jetStream;
    if (!link.connected) return;
    const reply = `${this.#inbox.name}.${++this.#count}`;
    const now = performance.now();
    const lifeMs = 2 * BEAT_MS - Math.floor(now % BEAT_MS);
    this.#pulls.set(reply, { remaining: batch, deadline: now + lifeMs + GRACE_MS });
    link.send(this.#subject, JSON.stringify({ batch, expires: nanos(lifeMs) }), reply);
  }

  /** Forgets pulls that were never answered, as when their server has died. */
  forgetOverdue(now = performance.now()): void {
    for (const [reply, { deadline }] of this.#pulls) {
      if (deadline <= now) this.#pulls.delete(reply);
    }
  }

  /** Takes what is already on its way, and nothing more. */
  async drain(): Promise<void> {
    const { subscription } = this.#inbox;
    if (this.#jetStream.link.connected && !subscription.isClosed()) {
      await subscription.drain().catch(() => undefined);
    }
    subscription.unsubscribe();
  }

  /** A pull cannot be taken back, but the server drops one whose inbox has gone. */
  cancel(): void {
    if (this.#pulls.size === 0) return;
    void this.drain();
    this.#pulls.clear();
    this.#inbox = this.#listen();
  }

  #take(message: Msg): Delivered {
    for (const [reply, pull] of this.#pulls) {
      if (--pull.remaining === 0) this.#pulls.delete(reply);
      break;
    }
    return readDelivered(message);
  }
}

import { nanos } from "@nats-io/transport-node";
import type { NatsClient } from "../nats/client.ts";
import type { Delivered } from "../nats/delivered.ts";
import type { ConsumerAddress, ConsumerState } from "../streams/consumers.ts";

type Ackable = Pick<Delivered, "ackSubject">;

/** An acknowledgement that finishes a message: `ack` after a success, `term` after giving up. */
export interface FinalAck extends Ackable {
  readonly verb: "ack" | "term";
}

const VERBS = { ack: Buffer.from("+ACK"), term: Buffer.from("+TERM") };
const NAK_BATCH_MS = 50;

/**
 * Makes an ack subject for an event that waits for a retry, since its real one has not been kept.
 * The server checks that the subject's delivery position is a valid one, and then reads only the
 * sequence. The subject's form is no stable interface, so this is the one place that makes one.
 */
export function ackSubjectFor(
  { stream, name }: ConsumerAddress,
  { deliveries }: ConsumerState,
  sequence: number,
): Ackable {
  return { ackSubject: `$JS.ACK.${stream}.${name}.1.${sequence}.${deliveries}.0.0` };
}

/** Sends JetStream's four acknowledgements: ack, term, nak and in-progress. */
export class Acker {
  readonly #client: NatsClient;
  #naks: { readonly ackSubject: string; readonly dueAt: number }[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(client: NatsClient) {
    this.#client = client;
  }

  /**
   * Finishes messages of one consumer, and resolves to whether JetStream confirmed that. If nobody
   * waited for confirmations, acks would pile up in the server, and a crash would lose them all.
   */
  async ack(acks: readonly FinalAck[]): Promise<boolean> {
    const last = acks.at(-1);
    if (last === undefined) return true;
    if (!this.#client.connected) return false;
    // A consumer processes its acks in order, so the answer to the last one confirms all of them.
    for (const { ackSubject, verb } of acks.slice(0, -1))
      this.#client.send(ackSubject, VERBS[verb]);
    const answer = await this.#client.request(last.ackSubject, VERBS[last.verb]);
    return typeof answer !== "string";
  }

  /** Restarts a message's ack wait. Sent after a {@link nak}, it would cancel the nak's delay. */
  keepAlive({ ackSubject }: Ackable): void {
    this.#client.send(ackSubject, "+WPI");
  }

  /**
   * Asks for a message to be delivered again after `delayMs`. A consumer has one timer, and each
   * delayed nak pushes it back, so a steady stream of naks would starve every retry. They are
   * therefore sent in batches, each with what remains of its delay.
   */
  nak({ ackSubject }: Ackable, delayMs: number): void {
    this.#naks.push({ ackSubject, dueAt: performance.now() + delayMs });
    this.#timer ??= setTimeout(() => this.flush(), Math.min(delayMs, NAK_BATCH_MS));
  }

  /** Sends the batch of naks now. */
  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const now = performance.now();
    for (const { ackSubject, dueAt } of this.#naks.splice(0)) {
      const delay = nanos(Math.ceil(dueAt - now));
      this.#client.send(ackSubject, delay > 0 ? `-NAK ${JSON.stringify({ delay })}` : "-NAK");
    }
    this.#client.flush();
  }
}

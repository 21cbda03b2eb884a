import { nanos } from "@nats-io/transport-node";
import type { ConsumerAddress, ConsumerState } from "./consumers.ts";
import type { Delivered } from "./delivered.ts";
import type { NatsClient } from "../nats/client.ts";

type Ackable = Pick<Delivered, "ackSubject">;

export interface FinalAck extends Ackable {
  readonly how: "delivered" | "dead";
}

const VERBS = { delivered: Buffer.from("+ACK"), dead: Buffer.from("+TERM") };
const RETRY_BATCH_MS = 50;

/**
 * Reaches an event that waits for a retry, whose own acknowledgement subject has not been kept.
 * The server reads only the sequence from it, once it has found the position to be a valid one.
 * The subject's form is no stable interface, so this is the one place that makes one.
 */
export function ackSubjectFor(
  { stream, name }: ConsumerAddress,
  { deliveries }: ConsumerState,
  sequence: number,
): Ackable {
  return { ackSubject: `$JS.ACK.${stream}.${name}.1.${sequence}.${deliveries}.0.0` };
}

/** Tells JetStream what became of the messages that it handed out. */
export class Acker {
  readonly #client: NatsClient;
  #retries: { readonly ackSubject: string; readonly dueAt: number }[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(client: NatsClient) {
    this.#client = client;
  }

  /**
   * Finishes messages of one consumer, and resolves to whether that was confirmed. Acknowledgements
   * that nobody waits for would pile up in the server, and a crash would repeat them all.
   */
  async ack(acks: readonly FinalAck[]): Promise<boolean> {
    const last = acks.at(-1);
    if (last === undefined) return true;
    if (!this.#client.connected) return false;
    // A consumer takes them in order, so the last one's answer stands for all.
    for (const { ackSubject, how } of acks.slice(0, -1)) this.#client.send(ackSubject, VERBS[how]);
    const answer = await this.#client.request(last.ackSubject, VERBS[last.how]);
    return typeof answer !== "string";
  }

  /** Restarts the ack wait. Sent after {@link nak}, it would cancel that delay. */
  keepAlive({ ackSubject }: Ackable): void {
    this.#client.send(ackSubject, "+WPI");
  }

  /**
   * Each delayed nak pushes back the consumer's one timer, so a steady stream of them starves
   * every retry. They go in batches, each with what remains of its delay.
   */
  nak({ ackSubject }: Ackable, delayMs: number): void {
    this.#retries.push({ ackSubject, dueAt: performance.now() + delayMs });
    this.#timer ??= setTimeout(() => this.flush(), Math.min(delayMs, RETRY_BATCH_MS));
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const now = performance.now();
    for (const { ackSubject, dueAt } of this.#retries.splice(0)) {
      const delay = nanos(Math.ceil(dueAt - now));
      this.#client.send(ackSubject, delay > 0 ? `-NAK ${JSON.stringify({ delay })}` : "-NAK");
    }
    this.#client.flush();
  }
}

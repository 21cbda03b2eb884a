import { nanos } from "@nats-io/transport-node";
import type { ConsumerAddress, ConsumerState } from "../consumers.ts";
import type { Delivered } from "../delivered.ts";
import type { Link } from "../link.ts";

type Receipt = Pick<Delivered, "receipt">;

export interface Ending extends Receipt {
  readonly how: "delivered" | "dead";
}

const VERBS = { delivered: Buffer.from("+ACK"), dead: Buffer.from("+TERM") };
const RETRY_BATCH_MS = 50;

/**
 * Reaches an event that waits for a retry, whose own acknowledgement subject has not been kept.
 * The server reads only the sequence from it, once it has found the position to be a valid one.
 * The subject's form is no stable interface, so this is the one place that makes one.
 */
export function receiptFor(
  { stream, name }: ConsumerAddress,
  { deliveries }: ConsumerState,
  sequence: number,
): Receipt {
  return { receipt: `$JS.ACK.${stream}.${name}.1.${sequence}.${deliveries}.0.0` };
}

/** Tells JetStream what became of the messages that it handed out. */
export class Receipts {
  readonly #link: Link;
  #retries: { readonly receipt: string; readonly dueAt: number }[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(link: Link) {
    this.#link = link;
  }

  /**
   * Finishes messages of one consumer, and resolves to whether that was confirmed. Acknowledgements
   * that nobody waits for would pile up in the server, and a crash would repeat them all.
   */
  async settle(endings: readonly Ending[]): Promise<boolean> {
    const last = endings.at(-1);
    if (last === undefined) return true;
    if (!this.#link.connected) return false;
    // A consumer takes them in order, so the last one's answer stands for all.
    for (const { receipt, how } of endings.slice(0, -1)) this.#link.send(receipt, VERBS[how]);
    const answer = await this.#link.request(last.receipt, VERBS[last.how]);
    return typeof answer !== "string";
  }

  /** Restarts the ack wait. Sent after {@link retryIn}, it would cancel that delay. */
  keepAlive({ receipt }: Receipt): void {
    this.#link.send(receipt, "+WPI");
  }

  /**
   * Each delayed nak pushes back the consumer's one timer, so a steady stream of them starves
   * every retry. They go in batches, each with what remains of its delay.
   */
  retryIn({ receipt }: Receipt, delayMs: number): void {
    this.#retries.push({ receipt, dueAt: performance.now() + delayMs });
    this.#timer ??= setTimeout(() => this.flush(), Math.min(delayMs, RETRY_BATCH_MS));
  }

  flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const now = performance.now();
    for (const { receipt, dueAt } of this.#retries.splice(0)) {
      const delay = nanos(Math.ceil(dueAt - now));
      this.#link.send(receipt, delay > 0 ? `-NAK ${JSON.stringify({ delay })}` : "-NAK");
    }
    this.#link.flush();
  }
}

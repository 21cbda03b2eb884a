import { nanos } from "@nats-io/transport-node";
import type { Delivered } from "./delivered.ts";
import type { Link } from "./link.ts";

export type Receipt = Pick<Delivered, "receipt">;

const VERBS = { delivered: Buffer.from("+ACK"), dead: Buffer.from("+TERM") };
const RETRY_BATCH_MS = 50;

/** Tells JetStream what became of the messages that it handed out. */
export class Receipts {
  readonly #link: Link;
  #retries: { readonly receipt: string; readonly dueAt: number }[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(link: Link) {
    this.#link = link;
  }

  /**
   * Removes the message, and resolves to whether that was confirmed. Acknowledgements that nobody
   * waits for would pile up in the server, and a crash would repeat them all.
   */
  async settle({ receipt }: Receipt, how: "delivered" | "dead"): Promise<boolean> {
    const answer = await this.#link.request(receipt, VERBS[how]);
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

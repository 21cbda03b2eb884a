import { MIB } from "@millrace/model";
import type { Write } from "../nats/publish-batch.ts";

const MAX_BATCH_WRITES = 256;
/** The server writes a batch to disk twice, so large messages gain nothing from one. */
const MAX_BATCH_BYTES = MIB;

/** The writes that wait for one stream, in the order in which they came. */
export class WriteQueue<Queued extends Write> {
  readonly #writes: Queued[] = [];
  #awaited: { readonly length: number; readonly end: () => void } | undefined;

  get length(): number {
    return this.#writes.length;
  }

  push(write: Queued): void {
    if (this.#writes.push(write) === this.#awaited?.length) this.#awaited.end();
  }

  /** Takes as many of the oldest writes as fit in one batch, and at least one. */
  takeGroup(): Queued[] {
    let bytes = 0;
    const overflowing = this.#writes.findIndex(
      ({ message }, index) =>
        index === MAX_BATCH_WRITES || (bytes += message.body.length) > MAX_BATCH_BYTES,
    );
    return overflowing === -1 ? this.takeAll() : this.#writes.splice(0, Math.max(overflowing, 1));
  }

  takeAll(): Queued[] {
    return this.#writes.splice(0);
  }

  /** Resolves as soon as the queue has this length, or after `atMostMs`. Only one caller may wait. */
  async growTo(length: number, atMostMs: number): Promise<void> {
    if (this.length >= length) return;
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((end) => {
      this.#awaited = { length, end };
      timer = setTimeout(end, atMostMs);
    });
    clearTimeout(timer);
    this.#awaited = undefined;
  }
}

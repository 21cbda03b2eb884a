import type { Floor } from "@millrace/model";
import type { Bucket } from "./bucket.ts";

export function floorKey({ channelUid, revision }: Floor): string {
  return `${channelUid}.${revision.uid}`;
}

/**
 * One floor for each attached Subscription. They have a bucket to themselves, so that one small
 * read confirms them all.
 */
export class Floors {
  readonly #bucket: Bucket;

  constructor(bucket: Bucket) {
    this.#bucket = bucket;
  }

  /** Resolves once every floor that was stored before the call is known here. */
  sync(): Promise<void> {
    return this.#bucket.sync();
  }

  get(key: string): Floor | undefined {
    return this.#bucket.entry(key)?.value as Floor | undefined;
  }

  list(): Floor[] {
    return [...this.#bucket.entries()].flatMap(({ value }) => (value ? [value as Floor] : []));
  }

  /** Returns a function that stops watching. */
  watch(changed: (key: string) => void): () => void {
    const listener = (changes: readonly { key: string }[]): void => {
      for (const { key } of changes) changed(key);
    };
    this.#bucket.on("change", listener);
    return () => this.#bucket.off("change", listener);
  }

  raise(floor: Floor, previous: Floor | undefined): Promise<void> {
    return this.#bucket.write(floorKey(floor), floor, previous);
  }

  async remove(channelUid: string, subscriptionUid: string): Promise<void> {
    const key = `${channelUid}.${subscriptionUid}`;
    const floor = this.get(key);
    if (floor) await this.#bucket.write(key, undefined, floor);
  }

  forgetRemovals(time: Date): Promise<void> {
    return this.#bucket.forgetBefore(time, ({ value }) => !value);
  }
}

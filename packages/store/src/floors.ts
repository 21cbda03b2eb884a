import type { Floor } from "@millrace/model";
import type { Bucket } from "./bucket.ts";

export function floorKey({ channelUid, revision }: Floor): string {
  return keyOfFloor(channelUid, revision.uid);
}

export function keyOfFloor(channelUid: string, subscriptionUid: string): string {
  return `${channelUid}.${subscriptionUid}`;
}

/** The replica that makes all the calls of a Subscription with flow control. */
export interface Lead {
  readonly replica: string;
}

const LEAD = "lead.";
const NOTICE = "notice";

/**
 * What a dispatcher confirms before it calls: each attached Subscription's floor, and its lead if
 * it needs one. They have a bucket to themselves, so that one small read confirms them all.
 */
export class Floors {
  readonly #bucket: Bucket;
  #readers = { version: -1, byStream: new Map<string, string[]>() };

  constructor(bucket: Bucket) {
    this.#bucket = bucket;
  }

  /** Resolves once every floor that was stored before the call is known here. */
  sync(): Promise<void> {
    return this.#bucket.sync();
  }

  /** Rises with every write. */
  get version(): number {
    return this.#bucket.sequence;
  }

  get(key: string): Floor | undefined {
    return this.#bucket.entry(key)?.value as Floor | undefined;
  }

  of(channelUid: string, subscriptionUid: string): Floor | undefined {
    return this.get(keyOfFloor(channelUid, subscriptionUid));
  }

  list(): Floor[] {
    const floors: Floor[] = [];
    for (const { key, value } of this.#bucket.entries()) {
      if (value && isFloorKey(key)) floors.push(value as Floor);
    }
    return floors;
  }

  /** The uids of the consumers that are attached to one stream. */
  readersOf(channelUid: string): string[] {
    if (this.#readers.version !== this.version) {
      const byStream = new Map<string, string[]>();
      for (const floor of this.list()) {
        const uids = byStream.get(floor.channelUid) ?? [];
        uids.push(floor.revision.uid);
        byStream.set(floor.channelUid, uids);
      }
      this.#readers = { version: this.version, byStream };
    }
    return this.#readers.byStream.get(channelUid) ?? [];
  }

  /** Tells of each floor that changes, or whose lead does, until the returned function is called. */
  watch(changed: (key: string) => void, noticed: () => void): () => void {
    const listener = (changes: readonly { key: string }[]): void => {
      for (const { key } of changes) {
        if (key === NOTICE) noticed();
        else changed(isFloorKey(key) ? key : key.slice(LEAD.length));
      }
    };
    this.#bucket.on("change", listener);
    return () => this.#bucket.off("change", listener);
  }

  raise(floor: Floor, previous: Floor | undefined): Promise<void> {
    return this.#bucket.write(floorKey(floor), floor, previous);
  }

  async remove(channelUid: string, subscriptionUid: string): Promise<void> {
    const key = keyOfFloor(channelUid, subscriptionUid);
    if (this.leadOf(key)) await this.setLead(key, undefined);
    const floor = this.get(key);
    if (floor) await this.#bucket.write(key, undefined, floor);
  }

  leadOf(key: string): Lead | undefined {
    return this.#bucket.entry(LEAD + key)?.value as Lead | undefined;
  }

  /** Changes each time that the lead does, also if it comes back to the same replica. */
  termOf(key: string): number {
    return this.#bucket.entry(LEAD + key)?.sequence ?? 0;
  }

  /** A compare-and-set on the lead as it is known here. */
  setLead(key: string, lead: Lead | undefined): Promise<void> {
    return this.#bucket.write(LEAD + key, lead, this.leadOf(key));
  }

  /** Removes leads that a late dispatcher took after their floor had gone. */
  async removeStrayLeads(): Promise<void> {
    for (const { key, value } of this.#bucket.entries()) {
      const isStray = value && key.startsWith(LEAD) && !this.get(key.slice(LEAD.length));
      if (isStray) await this.#bucket.write(key, undefined, value);
    }
  }

  /** Changes with each {@link giveNotice}. */
  get notice(): number {
    return this.#bucket.entry(NOTICE)?.sequence ?? 0;
  }

  /** Makes every dispatcher read the resources again before its next call. */
  async giveNotice(): Promise<void> {
    await this.sync();
    await this.#bucket.write(NOTICE, {}, this.#bucket.entry(NOTICE)?.value);
  }

  forgetRemovals(time: Date): Promise<void> {
    return this.#bucket.forgetBefore(time, ({ value }) => !value);
  }
}

function isFloorKey(key: string): boolean {
  return key !== NOTICE && !key.startsWith(LEAD);
}

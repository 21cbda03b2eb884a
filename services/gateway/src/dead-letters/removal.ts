import { isRetiring, keyOf, type ResourceName } from "@millrace/model";
import { readFailureInfo, type Store, type StoredLetter } from "@millrace/store";
import { bySubscription, type LetterGroup } from "./by-subscription.ts";

/**
 * Removes the letters of one replay or purge from both dead-letter streams, `dead` and `taken`.
 * Removing a letter only where it was read is not enough: its sink may take it at any moment, which
 * moves it to `taken`, and a crash may have left it in both.
 */
export class Removal {
  readonly #store: Store;
  readonly #overwrite: true | undefined;
  /** By Subscription, the removed letters that may have a copy in the `taken` stream. */
  readonly #copied = new Map<string, { subscription: ResourceName; ids: Set<number> }>();

  /** With `overwrite`, every letter's bytes are overwritten, however long that takes. */
  constructor(store: Store, { overwrite }: { readonly overwrite?: true } = {}) {
    this.#store = store;
    this.#overwrite = overwrite;
  }

  async remove(letters: readonly StoredLetter[]): Promise<void> {
    const { deadLetterStore } = this.#store;
    await Promise.all(letters.map((letter) => deadLetterStore.remove(letter, this.#overwrite)));

    const groups = await Promise.all(bySubscription(letters).map((own) => this.#noteCopied(own)));
    const untaken = groups.flat().filter(({ letterStream }) => letterStream === "dead");
    await deadLetterStore.refuseCopies(
      untaken.map(({ id }) => id),
      this.#overwrite,
    );
  }

  /** Removes the copies in the `taken` stream. That needs a scan, so call this once, at the end. */
  async finish(): Promise<void> {
    for (const { subscription, ids } of this.#copied.values()) {
      await this.#store.deadLetterStore.removeCopies(subscription, ids, this.#overwrite);
    }
  }

  /** Returns the letters that a sink may have been offered. Most Subscriptions have no sink. */
  async #noteCopied({ subscription, letters }: LetterGroup): Promise<StoredLetter[]> {
    const uid = await this.#uidIfNeverHadSink(subscription);
    // A letter of an earlier Subscription of this name may have gone to that one's sink.
    const offered = letters.filter(
      ({ letterStream, message }) =>
        uid === undefined ||
        letterStream === "taken" ||
        readFailureInfo(message.headers).origin.uid !== uid,
    );
    if (offered.length === 0) return [];

    const key = keyOf(subscription);
    const copied = this.#copied.get(key) ?? { subscription, ids: new Set<number>() };
    this.#copied.set(key, copied);
    for (const { id } of offered) copied.ids.add(id);
    return offered;
  }

  /**
   * A sink's consumer exists until its Subscription retires. So if there is no such consumer, and
   * the Subscription is still live afterwards, it has never had a sink.
   */
  async #uidIfNeverHadSink(subscription: ResourceName): Promise<string | undefined> {
    const { consumers, resources } = this.#store;
    const uid = resources.get(subscription)?.metadata.uid;
    if (uid === undefined || (await consumers.at(consumers.ofLetters(uid)))) return undefined;
    await resources.sync();
    const now = resources.get(subscription);
    return now?.metadata.uid === uid && !isRetiring(now) ? uid : undefined;
  }
}

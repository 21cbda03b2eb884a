import { keyOf, type ResourceName } from "@millrace/model";
import type { StoredLetter } from "@millrace/store";

/** The letters that one Subscription failed. */
export interface LetterGroup {
  readonly subscription: ResourceName;
  readonly letters: StoredLetter[];
}

export function bySubscription(letters: readonly StoredLetter[]): LetterGroup[] {
  const groups = new Map<string, LetterGroup>();
  for (const letter of letters) {
    const { subscription } = letter;
    const key = keyOf(subscription);
    const group = groups.get(key) ?? { subscription, letters: [] };
    group.letters.push(letter);
    groups.set(key, group);
  }
  return [...groups.values()];
}

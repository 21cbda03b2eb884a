/**
 * Names one policy of one Subscription. `number` starts at 1 in each generation, and rises when
 * something that the Subscription refers to changes.
 */
export interface Revision {
  readonly uid: string;
  readonly generation: number;
  readonly number: number;
}

/** A message counts only for the revision that it names. */
export function sameRevision(a: Revision | undefined, b: Revision): boolean {
  return a?.uid === b.uid && a.generation === b.generation && a.number === b.number;
}

/** Orders two revisions of one Subscription. Having none is older than any. */
export function isOlder(a: Revision | undefined, b: Revision): boolean {
  if (a === undefined) return true;
  return a.generation === b.generation ? a.number < b.number : a.generation < b.generation;
}

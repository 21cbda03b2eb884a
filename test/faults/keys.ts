import type { Call, History } from "./history.ts";
import { subscriptionAt } from "./manifests.ts";

/**
 * - `rekeyed`: it was sent once, and a subscriber saw it under two keys.
 * - `doubled`: a resend inside the dedupe window became a second event.
 * - `resentLate`: a resend became a second event, but may have been stored after the window.
 */
export type KeyVerdict = "oneKey" | "rekeyed" | "doubled" | "resentLate";

export function judgeKeys({ sends, calls }: History, windowMs: number): KeyVerdict {
  const second = firstUnderSecondKey(calls);
  if (second === undefined) return "oneKey";
  if (sends.length === 1) return "rekeyed";

  // The first copy was stored no sooner than the first send, and the second no later than this.
  const lastAcceptedAtMs = Math.max(...sends.map(({ acceptedAtMs }) => acceptedAtMs ?? Infinity));
  const storedByMs = Math.min(second.atMs, lastAcceptedAtMs);
  return storedByMs - sends[0].atMs < windowMs ? "doubled" : "resentLate";
}

/** Whether it was accepted twice inside the window, so that the mesh had a resend to drop. */
export function wasResentInWindow({ sends }: History, windowMs: number) {
  const endMs = sends[0].atMs + windowMs;
  return sends.filter(({ acceptedAtMs = Infinity }) => acceptedAtMs < endMs).length > 1;
}

/** The sink is left out, since every Subscription calls it. */
function firstUnderSecondKey(calls: Call[]) {
  const keys = new Map<string, string>();
  return calls.find(({ url, key }) => {
    const caller = subscriptionAt(url);
    if (!keys.has(caller)) keys.set(caller, key);
    return url !== "/sink" && keys.get(caller) !== key;
  });
}

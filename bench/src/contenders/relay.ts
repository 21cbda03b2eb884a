import { setTimeout as sleep } from "node:timers/promises";

/** What a relay has accepted and not delivered. */
interface Undelivered {
  /** Deliveries that are waiting, in a call or due for a retry. */
  readonly unfinished: number;
  readonly deadLetters: number;
}

/** Something that takes events at an address and brings them to the subscriber. */
export interface Relay {
  readonly address: URL;
  readonly pids: readonly number[];
  readonly natsPids: readonly number[];
  readonly dataFolder?: string;
  undelivered(): Promise<Undelivered>;
  setPaused?(paused: boolean): Promise<void>;
}

const POLL_MS = 25;

/** Resolves to the number of dead letters, once no delivery is unfinished. */
export async function awaitDrained(
  relay: Pick<Relay, "undelivered">,
  timeoutMs: number,
  pollMs = POLL_MS,
): Promise<number> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const { unfinished, deadLetters } = await relay.undelivered();
    if (unfinished === 0) return deadLetters;
    if (performance.now() > deadline) {
      throw new Error(`the streams did not drain: ${unfinished} deliveries are unfinished`);
    }
    await sleep(pollMs);
  }
}

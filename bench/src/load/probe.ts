import { setTimeout as sleep } from "node:timers/promises";

const INTERVAL_MS = 50;
const TIMEOUT_MS = 30_000;

export const PROBE_SHAPE = { bytes: 1, types: 1 };

export interface Probed {
  readonly sent: number;
  /** Those that got anything but a 202, or no answer. */
  readonly refused: number;
  readonly slowestMs: number;
}

async function isAccepted(address: URL, id: number): Promise<boolean> {
  const attributes = { "ce-id": String(id), "ce-source": "/bench", "ce-type": "probe" };
  try {
    const response = await fetch(address, {
      method: "POST",
      headers: { "ce-specversion": "1.0", ...attributes },
      body: "x".repeat(PROBE_SHAPE.bytes),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.arrayBuffer();
    return response.status === 202;
  } catch {
    return false;
  }
}

/** Sends one small event after another to `address`, until `work` has ended. */
export async function probeDuring(address: URL, work: Promise<unknown>): Promise<Probed> {
  const ended = new AbortController();
  const end = (): void => ended.abort();
  work.then(end, end);
  const probed = { sent: 0, refused: 0, slowestMs: 0 };
  while (!ended.signal.aborted) {
    const startMs = performance.now();
    if (!(await isAccepted(address, probed.sent++))) probed.refused++;
    probed.slowestMs = Math.max(probed.slowestMs, performance.now() - startMs);
    await sleep(INTERVAL_MS);
  }
  return probed;
}

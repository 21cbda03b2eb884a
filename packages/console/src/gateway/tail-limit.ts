/*
 * Over HTTP/1.1 a browser opens at most six connections to a server, for all its tabs together, and
 * each tail holds one. So tails announce their start and end to all tabs, and the oldest stops when
 * there are too many.
 */

export const MAX_TAILS = 4;

interface Announcement {
  readonly id: number;
  readonly isRunning: boolean;
}

/** Registers a tail until `signal` aborts. `giveWay` is called if too many tails start after it. */
export function countAsTail(signal: AbortSignal, giveWay: () => void): void {
  const id = Math.random();
  const newer = new Set<number>();
  const channel = new BroadcastChannel("millrace.tails");
  const announce = (isRunning: boolean): void =>
    channel.postMessage({ id, isRunning } satisfies Announcement);

  channel.addEventListener("message", ({ data }: MessageEvent<Announcement>) => {
    if (data.isRunning) newer.add(data.id);
    else newer.delete(data.id);
    if (newer.size >= MAX_TAILS) giveWay();
  });
  addEventListener("pagehide", () => announce(false), { signal });
  signal.addEventListener("abort", () => {
    announce(false);
    channel.close();
  });
  announce(true);
}

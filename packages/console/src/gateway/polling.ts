import type { Client } from "@millrace/api";
import { useEffect, useRef, useState } from "preact/hooks";
import { useCell } from "../state/cell.ts";
import { changes, clientUntil, messageOf, noteAnswer, noteFailure } from "./session.ts";

export interface Reading<T> {
  /** The last response. It is kept while the server is unreachable. */
  readonly value?: T;
  /** Why the gateway refused. */
  readonly refusal?: string;
}

type Read<T> = (client: Client) => Promise<T>;
/** Whether to read again after this value. */
type Repeats<T> = (value: T) => boolean;

const INTERVAL_MS = 2_000;
const TIMEOUT_MS = 12_000;
/** A slow mesh is polled less often: the pause is this many times the last request's duration. */
const PAUSE_FACTOR = 5;
const MAX_PAUSE_MS = 15_000;
const FINAL_READS = 3;

let queue: Promise<unknown> = Promise.resolve();

/** Reads again and again, for as long as the component is shown and the tab is visible. */
export function usePoll<T>(read: Read<T>): Reading<T> {
  return useReading(read, "", () => true);
}

/**
 * Polls until the value has been final a few times in a row, and again when the page has changed
 * something. One final value would not do, since records of attempts are stored a moment late.
 */
export function usePollUntil<T>(read: Read<T>, isFinal: (value: T) => boolean): Reading<T> {
  const finalReads = useRef(0);
  return useReading(read, "", (value) => {
    finalReads.current = isFinal(value) ? finalReads.current + 1 : 0;
    if (finalReads.current < FINAL_READS) return true;
    finalReads.current = 0;
    return false;
  });
}

/** Reads once, and again when `version` changes or the page has changed something. */
export function useRead<T>(read: Read<T>, version = ""): Reading<T> {
  return useReading(read, version, () => false);
}

/** For a view that polls nothing else, and must still notice that the server is lost. */
export function useHeartbeat(): void {
  usePoll((client) => client.pending([], 0));
}

function useReading<T>(read: Read<T>, version: string, repeats: Repeats<T>): Reading<T> {
  const [reading, setReading] = useState<Reading<T>>({});
  const latest = useRef(read);
  latest.current = read;
  const change = useCell(changes);

  useEffect(() => {
    const ended = new AbortController();
    void keepReading((client) => latest.current(client), setReading, repeats, ended.signal);
    return () => ended.abort();
  }, [version, change]);
  return reading;
}

async function keepReading<T>(
  read: Read<T>,
  show: (reading: Reading<T>) => void,
  repeats: Repeats<T>,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    await whileHidden(signal);
    const startedAt = performance.now();
    try {
      const value = await enqueueRead(read, signal);
      if (signal.aborted) return;
      noteAnswer();
      show({ value });
      if (!repeats(value)) return;
    } catch (error) {
      if (signal.aborted) return;
      if (!noteFailure(error)) show({ refusal: messageOf(error) });
    }
    const pauseMs = Math.min((performance.now() - startedAt) * PAUSE_FACTOR, MAX_PAUSE_MS);
    await new Promise((resolve) => setTimeout(resolve, Math.max(pauseMs, INTERVAL_MS)));
  }
}

/**
 * Runs one read at a time for the whole page. A read that has started is not aborted when its view
 * closes, because the gateway would go on working on it anyway.
 */
function enqueueRead<T>(read: Read<T>, signal: AbortSignal): Promise<T> {
  const turn = queue.then(() => {
    signal.throwIfAborted();
    return read(clientUntil(AbortSignal.timeout(TIMEOUT_MS)));
  });
  queue = turn.catch(() => undefined);
  return turn;
}

async function whileHidden(signal: AbortSignal): Promise<void> {
  if (!document.hidden) return;
  await new Promise((resolve) => {
    document.addEventListener("visibilitychange", resolve, { once: true, signal });
  });
}

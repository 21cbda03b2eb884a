import type { Sighting, TailNews } from "@millrace/api";
import type { ResourceName } from "@millrace/model";
import { pathOf } from "../navigation/hash-route.ts";
import { Cell } from "../state/cell.ts";
import { clientUntil, messageOf } from "./session.ts";
import { countAsTail } from "./tail-limit.ts";

/** `crowded`: newer tails needed the connection. `unwatched`: the view was closed for too long. */
type StopCause = "crowded" | "unwatched";

export type TailStatus =
  | { readonly kind: "stopped"; readonly cause?: StopCause }
  | { readonly kind: "connecting" | "listening" }
  | { readonly kind: "retrying"; readonly failure: string };

interface TailState {
  readonly status: TailStatus;
  /** The newest first. */
  readonly sightings: readonly (Sighting & { readonly number: number })[];
  readonly missed: number;
  readonly hasGap: boolean;
}

export const SIGHTINGS_KEPT = 50;
export const UNWATCHED_MINUTES = 10;
const RETRY_MS = 2_000;
/** A busy channel would otherwise redraw the list for each event. */
const REDRAW_MS = 150;

const NOTHING: TailState = { status: { kind: "stopped" }, sightings: [], missed: 0, hasGap: false };

/** One resource's tail. It outlives its view, so the user can follow a link and come back to it. */
class TailSession {
  readonly shown = new Cell(NOTHING);
  readonly #of: ResourceName;
  #tail = NOTHING;
  #running: AbortController | undefined;
  #isRedrawDue = false;
  #unwatched: ReturnType<typeof setTimeout> | undefined;

  constructor(of: ResourceName) {
    this.#of = of;
  }

  start(): void {
    this.#running?.abort();
    const { signal } = (this.#running = new AbortController());
    this.#showNow({ ...NOTHING, status: { kind: "connecting" } });
    countAsTail(signal, () => this.stop("crowded"));
    void this.#keepListening(signal);
  }

  stop(cause?: StopCause): void {
    if (this.#running === undefined) return;
    this.#running.abort();
    this.#running = undefined;
    this.#showNow({ ...this.#tail, status: { kind: "stopped", cause } });
  }

  /** Returns a function to call when the view is left. */
  watch(): () => void {
    clearTimeout(this.#unwatched);
    return () => {
      this.#unwatched = setTimeout(() => this.stop("unwatched"), UNWATCHED_MINUTES * 60_000);
    };
  }

  /**
   * Retries after every failure, since a gateway can restart and a deleted resource can come back.
   */
  async #keepListening(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        for await (const news of clientUntil(signal).tail({ ...this.#of, where: [] })) {
          if (signal.aborted) return;
          this.#showSoon(withNews(this.#tail, news));
        }
      } catch (error) {
        if (signal.aborted) return;
        this.#showNow({ ...this.#tail, status: { kind: "retrying", failure: messageOf(error) } });
      }
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  #showNow(tail: TailState): void {
    this.#tail = tail;
    this.shown.set(tail);
  }

  #showSoon(tail: TailState): void {
    this.#tail = tail;
    if (this.#isRedrawDue) return;
    this.#isRedrawDue = true;
    setTimeout(() => {
      this.#isRedrawDue = false;
      this.shown.set(this.#tail);
    }, REDRAW_MS);
  }
}

const sessions = new Map<string, TailSession>();

export function tailOf(of: ResourceName): TailSession {
  const session = sessions.get(pathOf(of)) ?? new TailSession(of);
  sessions.set(pathOf(of), session);
  return session;
}

function withNews(tail: TailState, news: TailNews): TailState {
  switch (news.kind) {
    case "listening": {
      const hasGap = tail.hasGap || tail.status.kind === "retrying";
      return { ...tail, status: { kind: "listening" }, hasGap };
    }
    case "missed":
      return { ...tail, missed: tail.missed + news.count };
    case "reconnected":
      return { ...tail, hasGap: true };
    case "sighting": {
      const newest = { ...news.sighting, number: (tail.sightings[0]?.number ?? 0) + 1 };
      return { ...tail, sightings: [newest, ...tail.sightings.slice(0, SIGHTINGS_KEPT - 1)] };
    }
  }
}

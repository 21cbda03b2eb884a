import type { Spread } from "../measure/statistics.ts";
import type { Settings } from "../settings.ts";
import type { Machine } from "./machine.ts";

/** What the load generator measured in one turn. */
export interface Outcome {
  /** Distinct events that reached the subscriber. */
  readonly events: number;
  readonly repeated: number;
  readonly seconds: number;
  readonly p50Ms?: number;
  readonly p99Ms?: number;
  /** The median of how late the sender was. It is part of every latency. */
  readonly sendLagMs?: number;
  /** The size of the data folder, about once a second. */
  readonly dataMb?: readonly number[];
  readonly dataPeakMb?: number;
  /**
   * The data folder's peak in the turn's second half over that in the first. Steady growth gives 2.
   */
  readonly dataGrowth?: number;
}

/** One contender's part of one round. CPU times are for each event, and memory is the peak so far. */
export interface Turn extends Outcome {
  readonly rate: number;
  readonly relayCpuUs: number;
  readonly natsCpuUs: number;
  /** The load generator and the subscriber together. */
  readonly loadCpuUs: number;
  readonly relayPeakMb: number;
  readonly natsPeakMb: number;
}

export interface Series {
  readonly name: string;
  readonly turns: readonly Turn[];
}

export interface Target {
  readonly is: "at least" | "at most" | "under";
  readonly bound: number;
  readonly aim?: number;
}

export interface Figure extends Spread {
  readonly name: string;
  readonly target?: Target;
  readonly holds?: boolean;
}

export interface Findings {
  readonly series: readonly Series[];
  readonly figures: readonly Figure[];
  readonly notes: readonly string[];
}

export type CaseResult = { readonly name: string; readonly about: string } & (
  | ({ readonly kind: "measured" } & Findings)
  | { readonly kind: "skipped" | "failed"; readonly reason: string }
);

/** The JSON that a run writes. */
export interface Results {
  readonly startedAt: string;
  readonly machine: Machine;
  readonly method: readonly string[];
  readonly settings: Settings;
  readonly cases: readonly CaseResult[];
}

/** A case cannot run here. Unlike any other error, this does not fail the run. */
export class Unavailable extends Error {}

/** A figure for the report, with whether its median meets the target if it has one. */
export function figureOf(name: string, spread: Spread, target?: Target): Figure {
  if (!target) return { name, ...spread };
  const { median } = spread;
  const holds = {
    "at least": median >= target.bound,
    "at most": median <= target.bound,
    under: median < target.bound,
  }[target.is];
  return { name, ...spread, target, holds };
}

export function column({ turns }: Series, measure: keyof Turn): number[] {
  return turns.flatMap((turn) => turn[measure] ?? []);
}

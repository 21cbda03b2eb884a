import type { OverviewEntry, ResourceStats, StepStats } from "@millrace/api";
import { adviceFor, type Suggestion } from "@millrace/model";
import { serverNow } from "../gateway/clock.ts";
import type { HashRoute } from "../navigation/hash-route.ts";
import { ago, counted, formatCount, lasting, sentence, titleOf } from "../text/wording.ts";
import type { Trend } from "./trend.ts";

/** `calm` is for what waits on purpose. */
export type Tone = "bad" | "warn" | "good" | "calm" | "plain";

export interface State {
  readonly tone: Tone;
  readonly label: string;
}

/** How each sort of trouble is shown. Logic compares the codes, and never the labels. */
const STATES = {
  notReady: { tone: "bad", label: "Not Ready" },
  paused: { tone: "warn", label: "Paused" },
  failing: { tone: "bad", label: "Failing" },
  hanging: { tone: "bad", label: "Hanging" },
  missingSecret: { tone: "bad", label: "No secret" },
  noToken: { tone: "bad", label: "No token" },
  notDelivering: { tone: "bad", label: "Not delivering" },
  damaged: { tone: "bad", label: "Damaged" },
  noReply: { tone: "warn", label: "No reply" },
  filterErrors: { tone: "warn", label: "Filter errors" },
  refusals: { tone: "warn", label: "Refusals" },
  growing: { tone: "warn", label: "Growing" },
  backlog: { tone: "warn", label: "Backlog" },
  deadLetters: { tone: "bad", label: "Dead letters" },
  moreSteps: { tone: "plain", label: "And" },
} as const satisfies Record<string, State>;

type TroubleCode = keyof typeof STATES;

export interface Trouble extends State {
  readonly code: TroubleCode;
  /** The step that it is about. */
  readonly at?: string;
  readonly text: string;
  /** Set if `text` suggests a manifest to apply. */
  readonly suggestion?: Suggestion;
  readonly since?: string;
  readonly advice?: string;
  readonly route?: HashRoute;
}

/** An event that has waited this long is late, whether or not the backlog grows. */
const LATE_MS = 60_000;
/** Under load some events are always in flight, so a backlog this young is not called growing. */
const MIN_GROWING_AGE_MS = 2_000;
/** Stops, filter errors and refusals are counted for ever, so each is a trouble only this long. */
const RECENT_MS = 3_600_000;

/** By the reason of a `Delivering` condition that is False. */
const CODE_OF_REASON: Readonly<Record<string, TroubleCode>> = {
  Paused: "paused",
  Failing: "failing",
  Hanging: "hanging",
  MissingSecret: "missingSecret",
  NoToken: "noToken",
};

function troubleOf(code: TroubleCode): State & Pick<Trouble, "code"> {
  return { code, ...STATES[code] };
}

/** What the conditions of a step, or of a whole flow, say is wrong. */
export function faultsOf(
  { notReady, held, damage, stopped, filterErrors, lastRefusal }: ResourceStats,
  now = serverNow(),
): Trouble[] {
  const isRecent = (time: string): boolean => now - Date.parse(time) < RECENT_MS;
  const faults: Trouble[] = [];
  if (notReady) {
    const { message, suggestion, reason = "", lastTransitionTime: since } = notReady;
    faults.push({ ...troubleOf("notReady"), text: message ?? reason, suggestion, since });
  }
  if (held) {
    const { reason = "", message, lastTransitionTime: since, lastFailureTime } = held;
    const hold = troubleOf(CODE_OF_REASON[reason] ?? "notDelivering");
    const latest = lastFailureTime ? `, the last ${ago(lastFailureTime)}` : "";
    const text = message + (reason === "Paused" ? ", so its events wait" : latest);
    const advice = adviceFor(held);
    faults.push({
      ...hold,
      advice: advice && sentence(advice),
      text,
      suggestion: held.suggestion,
      since,
    });
  }
  if (damage) {
    const { message: text = "", lastTransitionTime: since } = damage;
    faults.push({ ...troubleOf("damaged"), text, since });
  }
  if (stopped?.lastUnplannedTime && isRecent(stopped.lastUnplannedTime)) {
    faults.push({
      ...troubleOf("noReply"),
      text: `${counted(stopped.count, "event")} went no further for want of a reply, the last ${ago(stopped.lastTime)}`,
      advice: stopped.lastUnplannedCause
        ? sentence(stopped.lastUnplannedCause)
        : "Answer 200 with a CloudEvent, or set delivery.onNoReply to continue, wrap or fail.",
    });
  }
  if (filterErrors && isRecent(filterErrors.lastTime)) {
    const { count, lastTime, lastMessage } = filterErrors;
    const text = `${counted(count, "event")} counted as no match, the last ${ago(lastTime)}: ${lastMessage}`;
    faults.push({ ...troubleOf("filterErrors"), text });
  }
  if (lastRefusal && isRecent(lastRefusal.time)) {
    const text = `it refused a request ${ago(lastRefusal.time)}: ${lastRefusal.message}`;
    faults.push({ ...troubleOf("refusals"), text });
  }
  return faults;
}

/** All that is wrong with a flow, Channel or Broker: its faults, its backlog and its dead letters. */
export function troublesOf(entry: OverviewEntry, trend: Trend, now = serverNow()): Trouble[] {
  const { kind, namespace, name, troubled, troubledCount, backlog, oldestMs, deadLetters } = entry;
  const of = { kind, namespace, name };
  const route: HashRoute = { view: "graph", of };

  const atStep = (step: StepStats): Trouble[] =>
    faultsOf(step, now).map((fault) => ({
      ...fault,
      at: titleOf(step).join(" "),
      route: { ...route, step: step.name.name },
    }));
  const ofSteps = troubled.flatMap(atStep);
  // A flow repeats its steps' conditions. The step's own version is more precise, so it is kept.
  const own = faultsOf(entry, now).filter(
    ({ code }) => !ofSteps.some((fault) => fault.code === code),
  );
  const troubles: Trouble[] = [...own.map((fault) => ({ ...fault, route })), ...ofSteps];

  const more = troubledCount - troubled.length;
  if (more > 0 && troubled.every((step) => faultsOf(step, now).length > 0)) {
    const text = `${formatCount(more)} more ${more === 1 ? "needs" : "need"} a look`;
    troubles.push({ ...troubleOf("moreSteps"), text, route });
  }
  const isGrowing = trend.isGrowing && oldestMs > MIN_GROWING_AGE_MS;
  if (isGrowing || oldestMs > LATE_MS) {
    const text = `${counted(backlog, "event")} waiting, the oldest for ${lasting(oldestMs)}`;
    troubles.push({ ...troubleOf(isGrowing ? "growing" : "backlog"), text, route });
  }
  if (deadLetters > 0) {
    const text = `${counted(deadLetters, "event")} failed for good${entry.isGone ? ", before it was deleted" : ""}`;
    troubles.push({ ...troubleOf("deadLetters"), text, route: { view: "dead", of } });
  }
  return troubles;
}

/** A sort key, where lower is worse. Ongoing problems rank before dead letters, which are past. */
export function rankOf(troubles: readonly Trouble[]): number {
  const ranks = troubles.map(({ tone, code }) => {
    if (code === "deadLetters") return 2;
    if (code === "paused") return 3;
    return { bad: 0, warn: 1, good: 4, calm: 4, plain: 4 }[tone];
  });
  return Math.min(...ranks, 4);
}

export function worstOf(troubles: readonly Trouble[], isPausedWhole: boolean): State {
  const [worst] = troubles.toSorted((a, b) => rankOf([a]) - rankOf([b]));
  if (worst?.code === "paused" && !isPausedWhole) return { tone: "warn", label: "Partly paused" };
  return worst ?? { tone: "good", label: "Ready" };
}

export function stateOf(stats: ResourceStats, trend: Trend): State {
  const [fault] = faultsOf(stats);
  if (fault) return fault;
  return trend.isGrowing ? STATES.growing : { tone: "good", label: "Ready" };
}

import type { Place, StepStats } from "@millrace/api";
import { type Destination, displayName, formatDuration, isRelay } from "@millrace/model";
import { age } from "@millrace/model/text";
import { serverNow } from "../gateway/clock.ts";

const WHOLE = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function formatCount(amount: number): string {
  return WHOLE.format(amount);
}

/** At most five characters wide. */
export function formatShortCount(amount: number): string {
  return amount < 10_000 ? formatCount(amount) : COMPACT.format(amount);
}

export function counted(amount: number, noun: string): string {
  return `${formatCount(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Such as ", 3 scheduled", to follow a count of waiting events. It is empty if there are none. */
export function andScheduled(scheduled = 0): string {
  return scheduled > 0 ? `, ${formatCount(scheduled)} scheduled` : "";
}

export function rateText(perSecond: number | undefined): string {
  if (perSecond === undefined) return "–";
  return formatShortCount(perSecond < 10 ? Math.round(perSecond * 10) / 10 : Math.round(perSecond));
}

export function ago(time: string): string {
  return `${age(time, serverNow())} ago`;
}

export function lasting(ms: number): string {
  return age(new Date(0).toISOString(), ms);
}

/** A wait of at least `from` is rounded to `unit`. */
const WAIT_UNITS_MS = [
  { from: 86_400_000, unit: 3_600_000 },
  { from: 3_600_000, unit: 60_000 },
  { from: 60_000, unit: 1_000 },
  { from: 1_000, unit: 100 },
] as const;

function rounded(ms: number): number {
  const unitMs = WAIT_UNITS_MS.find(({ from }) => ms >= from)?.unit ?? 1;
  return Math.round(ms / unitMs) * unitMs;
}

function inUnits(ms: number): string {
  return formatDuration(ms).replace(/(?<=[dhm])(?=\d)/g, " ");
}

/** In at most two units, which are next to each other: "1m 30s", or "about 1h". */
export function waitText(ms: number): string {
  return rounded(ms) === ms ? inUnits(ms) : `about ${inUnits(rounded(ms))}`;
}

/** A time that was measured, which nobody takes to be exact. */
export function durationText(ms: number): string {
  return ms < 1 ? "<1ms" : inUnits(rounded(ms));
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The gateway's messages come with or without a full stop. */
export function fullSentence(text: string): string {
  return sentence(text.endsWith(".") ? text : `${text}.`);
}

const DESTINATION_LENGTH = 120;

/** A long address loses its middle, since its two ends tell it from others. */
export function destinationText({ ref, uri = "" }: Destination): string {
  const text = [ref?.name, uri.replace(/^https?:\/\//, "")].filter(Boolean).join(" ");
  if (text.length <= DESTINATION_LENGTH) return text;
  return `${text.slice(0, DESTINATION_LENGTH / 2)}…${text.slice(-DESTINATION_LENGTH / 2)}`;
}

/** Expressions give way to the path around them, as in `PUT /stock/…/reservations`. */
export function operationText(operation: string): string {
  return operation.replace(/\{%.*?(?:%\}|$)/gs, "…");
}

/**
 * A step's role and name, such as "step" and "charge". A step without a name is known by its
 * position and destination instead, such as "step 0" and "payments".
 */
export function titleOf(
  step: Pick<StepStats, "name" | "stage" | "subscriber" | "listensFor">,
): [string, string] {
  const { name, stage, subscriber, listensFor } = step;
  if (listensFor) return ["listener for", `${listensFor.flow.name} step ${listensFor.step}`];
  if (stage === undefined) return [name.kind.toLowerCase(), name.name];
  if (stage.role === "sink") return ["sink", destinationText(subscriber)];
  const former = stage.former ? "former " : "";
  if (isRelay(stage, subscriber)) return [`${former}entry of branch`, stage.label];
  const role = former + stage.role;
  // A step's name is never all digits, so such a label is an index.
  const isUnnamed = /^\d+$/.test(stage.label);
  return isUnnamed ? [`${role} ${stage.label}`, destinationText(subscriber)] : [role, stage.label];
}

export function stepText({ flow, step, kind, subscription }: Place): string {
  if (flow !== undefined && step === undefined) return flow;
  return step === undefined ? displayName({ kind, name: subscription }) : `step ${step}`;
}

export function placeText(place: Place): string {
  return place.flow && place.step ? `${place.flow} ${stepText(place)}` : stepText(place);
}

const REASONS: Readonly<Record<string, string>> = {
  network: "No connection",
  timeout: "Timed out",
  reply: "Bad reply",
  malformed: "Not an event",
  loop: "Loop",
  expression: "Expression failed",
  cancelled: "Cancelled",
  overflow: "Backlog full",
};

/** Whether Millrace set the event aside itself. Its code is then no service's answer. */
export function isSetAside(reason: string): boolean {
  return reason === "cancelled" || reason === "overflow";
}

export function errorText({ reason, code }: { reason: string; code: number }): string {
  return REASONS[reason] ?? `Answered ${code}`;
}

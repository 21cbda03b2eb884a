import type { Place, StepVitals } from "@millrace/api";
import { displayName } from "@millrace/model";
import { age } from "@millrace/model/text";

const WHOLE = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export function figure(amount: number): string {
  return WHOLE.format(amount);
}

/** At most five characters wide. */
export function shortFigure(amount: number): string {
  return amount < 10_000 ? figure(amount) : COMPACT.format(amount);
}

export function counted(amount: number, noun: string): string {
  return `${figure(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function rateText(perSecond: number | undefined): string {
  if (perSecond === undefined) return "–";
  return shortFigure(perSecond < 10 ? Math.round(perSecond * 10) / 10 : Math.round(perSecond));
}

export function ago(time: string): string {
  return `${age(time)} ago`;
}

export function lasting(ms: number): string {
  return age(new Date(0).toISOString(), ms);
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** What a step is, and what it is called: "step" and "charge". */
export function titleOf({ name, stage }: Pick<StepVitals, "name" | "stage">): [string, string] {
  if (stage === undefined) return [name.kind.toLowerCase(), name.name];
  if (stage.role === "sink") return ["the", "sink"];
  return [stage.former ? `former ${stage.role}` : stage.role, stage.label];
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
};

export function errorText({ reason, code }: { reason: string; code: number }): string {
  return REASONS[reason] ?? `Answered ${code}`;
}

export function responseText(response: string): string {
  return response.replace(/^dispatch error: /, "").trim();
}

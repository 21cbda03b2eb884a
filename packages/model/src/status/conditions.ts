import type { Suggestion } from "../text/explanation.ts";

export type ConditionStatus = "True" | "False" | "Unknown";

/** A condition before it is dated. */
export interface Assessment {
  readonly type: string;
  readonly status: ConditionStatus;
  readonly reason?: string;
  readonly message?: string;
  /** Set if `message` suggests a manifest to apply. */
  readonly suggestion?: Suggestion;
  /** A condition with a severity has no effect on Ready. */
  readonly severity?: "Info";
}

export interface Condition extends Assessment {
  readonly lastTransitionTime: string;
  /** On `Delivering`: when the last call failed, if none has succeeded since. */
  readonly lastFailureTime?: string;
  /** On `Delivering`: what to do, where the reason alone does not tell. */
  readonly advice?: string;
}

export interface HasConditions {
  readonly conditions: readonly Condition[];
}

export function holds(type: string): Assessment {
  return { type, status: "True" };
}

export function fails(
  type: string,
  reason: string,
  message: string,
  suggestion?: Suggestion,
): Assessment {
  return { type, status: "False", reason, message, ...(suggestion && { suggestion }) };
}

export function awaits(type: string, reason: string, message: string): Assessment {
  return { type, status: "Unknown", reason, message };
}

/** Adds Ready, which copies the worst assessment, and dates each change of status. */
export function conclude(
  assessments: readonly Assessment[],
  previous: HasConditions | undefined,
  now: string,
): Condition[] {
  const feeding = assessments.filter(({ severity }) => severity === undefined);
  const worst =
    feeding.find(({ status }) => status === "False") ??
    feeding.find(({ status }) => status === "Unknown");
  const ready = worst ? { ...worst, type: "Ready" } : holds("Ready");

  return [ready, ...assessments].map((assessment) => {
    const before = conditionOf(previous, assessment.type);
    const unchanged = before?.status === assessment.status;
    return { ...assessment, lastTransitionTime: unchanged ? before.lastTransitionTime : now };
  });
}

export function conditionOf(
  status: HasConditions | undefined,
  type: string,
): Condition | undefined {
  return status?.conditions.find((condition) => condition.type === type);
}

export function isReady(status: HasConditions | undefined): boolean {
  return conditionOf(status, "Ready")?.status === "True";
}

/** Kubernetes' timestamps have whole seconds. */
export function timestamp(date: Date): string {
  return date.toISOString().replace(/\.\d+Z$/, "Z");
}
